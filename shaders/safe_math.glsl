// The built-in functions are undefined for some negative or zero arguments. A GPU then returns NaN, where Mesa returns 0.
float safe_sqrt(float x) { return sqrt(max(x, 0.0)); }
vec3 safe_sqrt(vec3 x) { return sqrt(max(x, 0.0)); }
float safe_pow(float x, float power) { return pow(max(x, 1e-6), power); }
vec3 safe_pow(vec3 x, vec3 power) { return pow(max(x, 1e-6), power); }
vec3 safe_normalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-20)); }
float safe_atan(float y, float x) { return atan(y, abs(x) < 1e-9 ? 1e-9 : x); }
