// The three.js meshes of a die, its shadow and the bubble. As on the desktop, Z is up and a die is 1 unit wide.

import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import bubbleFragment from "../../shaders/bubble.frag";
import bubbleVertex from "../../shaders/bubble.vert";
import { config } from "./config.js";

const { pitch, distance, cornerRadius, normals } = config.geometry;
const pitchRadians = THREE.MathUtils.degToRad(pitch);
export const CAMERA_POSITION = new THREE.Vector3(0, -Math.cos(pitchRadians), Math.sin(pitchRadians)).multiplyScalar(
  distance,
);
export const FACE_NORMALS = normals.map((normal) => new THREE.Vector3().fromArray(normal));

const SHADER_PREAMBLE = `
precision highp float;
#define PI 3.14159265
#define CAMERA_POSITION vec3(${CAMERA_POSITION.toArray().map((component) => component.toFixed(3))})
#define safe_sqrt(x) sqrt(max(x, 0.0))
#define safe_pow(x, power) pow(max(x, 1e-6), power)
#define safe_normalize(v) normalize((v) + 1e-9)
`;

const BASIC_VERTEX_SHADER = `
varying vec3 localPosition;
varying vec3 worldNormal;
void main() {
  localPosition = position;
  worldNormal = mat3(modelMatrix) * normal;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

// `faceAtlas` holds the faces in two rows of three, starting at the top left.
const DIE_FRAGMENT_SHADER = `
uniform sampler2D faceAtlas;
uniform vec3 normals[6];
uniform float opacity;
varying vec3 localPosition;
varying vec3 worldNormal;
void main() {
  int face = 0;
  for (int candidate = 1; candidate < 6; candidate++) if (dot(localPosition, normals[candidate]) > dot(localPosition, normals[face])) face = candidate;
  vec3 up = abs(normals[face].z) > 0.5 ? vec3(0, 1, 0) : vec3(0, 0, 1);
  vec2 faceUv = vec2(dot(localPosition, cross(up, normals[face])), dot(localPosition, up)) * 0.98 + 0.5;
  vec3 albedo = texture2D(faceAtlas, (vec2(face % 3, 1 - face / 3) + faceUv) / vec2(3, 2), -0.5).rgb;
  vec3 normal = normalize(worldNormal), sunDirection = vec3(-0.72, -0.24, 0.63);
  vec3 light = mix(vec3(0.36, 0.3, 0.33), vec3(0.56, 0.6, 0.72), normal.z * 0.5 + 0.5);
  light += vec3(0.78, 0.64, 0.42) * max(dot(normal, sunDirection), 0.0);
  float specular = pow(max(dot(normal, normalize(sunDirection + vec3(0, -0.83, 0.56))), 0.0), 60.0);
  gl_FragColor = vec4(pow(pow(albedo, vec3(1.7)) * light + specular * 0.25, vec3(1.0 / 2.2)), opacity);
}`;

const SHADOW_FRAGMENT_SHADER = `
uniform float opacity;
varying vec3 localPosition;
void main() {
  gl_FragColor = vec4(0.05, 0.07, 0.16, opacity * (1.0 - smoothstep(0.35, 1.0, length(localPosition.xy))));
}`;

const DIE_GEOMETRY = new RoundedBoxGeometry(1, 1, 1, 3, cornerRadius);
const SHADOW_GEOMETRY = new THREE.PlaneGeometry(2, 2);

/** @param {{value: THREE.Texture | null}} faceAtlas a uniform that all the dice share */
export function createDieMesh(faceAtlas) {
  const uniforms = { faceAtlas, normals: { value: FACE_NORMALS }, opacity: { value: 1 } };
  const shaders = { vertexShader: BASIC_VERTEX_SHADER, fragmentShader: DIE_FRAGMENT_SHADER };
  return new THREE.Mesh(DIE_GEOMETRY, new THREE.ShaderMaterial({ ...shaders, uniforms, transparent: true }));
}

export function createShadowMesh() {
  const shaders = { vertexShader: BASIC_VERTEX_SHADER, fragmentShader: SHADOW_FRAGMENT_SHADER };
  const material = new THREE.ShaderMaterial({
    ...shaders,
    uniforms: { opacity: { value: 0 } },
    transparent: true,
    depthWrite: false,
  });
  return Object.assign(new THREE.Mesh(SHADOW_GEOMETRY, material), { renderOrder: -1 });
}

/** Returns the wall's stones, which write only depth: the island's image shows where they hide a die. */
export function createWallOccluder() {
  const material = new THREE.MeshBasicMaterial({ colorWrite: false });
  const stones = config.geometry.wall.map(({ x, y, heading, length, height, thickness }) => {
    const stone = new THREE.Mesh(new THREE.BoxGeometry(length * 1.05, thickness, height), material);
    stone.position.set(x, y, height / 2);
    return stone.rotateZ(THREE.MathUtils.degToRad(heading));
  });
  return new THREE.Group().add(...stones);
}

/** The bubble uses the desktop's shaders, so its attribute and uniforms have Panda3D's names. */
export function createBubbleMesh() {
  const sphere = new THREE.SphereGeometry(1, 40, 24);
  sphere.setAttribute("p3d_Vertex", sphere.getAttribute("position"));
  const uniforms = {
    p3d_ModelViewProjectionMatrix: { value: new THREE.Matrix4() },
    p3d_ModelMatrix: { value: new THREE.Matrix4() },
    time: { value: 0 },
    wobble: { value: 0 },
    glow: { value: 0 },
    stretch: { value: new THREE.Vector3() },
    tear: { value: new THREE.Vector4() },
    ripples: { value: [0, 1, 2, 3].map(() => new THREE.Vector4(0, 0, 0, 0)) },
  };
  const material = new THREE.RawShaderMaterial({
    glslVersion: THREE.GLSL3,
    vertexShader: SHADER_PREAMBLE + bubbleVertex,
    fragmentShader: SHADER_PREAMBLE + bubbleFragment,
    uniforms,
    transparent: true,
    premultipliedAlpha: true,
    depthWrite: false,
  });
  const mesh = Object.assign(new THREE.Mesh(sphere, material), { renderOrder: 1 });
  mesh.onBeforeRender = (_renderer, _scene, camera) => {
    uniforms.p3d_ModelMatrix.value.copy(mesh.matrixWorld);
    const modelViewProjection = uniforms.p3d_ModelViewProjectionMatrix.value;
    modelViewProjection.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).multiply(mesh.matrixWorld);
    material.uniformsNeedUpdate = true;
  };
  return mesh;
}
