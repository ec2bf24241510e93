// Simulates the bubble as a damped spring, and the dice inside it as spheres. It is cosmetic and determines no face.

import { Quaternion, Vector3 } from "three";
import { config } from "./config.js";
import { createBubbleMesh } from "./meshes.js";

export const REST_POSITION = new Vector3().fromArray(config.geometry.home);
const RADIUS = config.geometry.radius;
const MAX_DIE_OFFSET = RADIUS - 0.85; // from the bubble's centre to a die's centre
const MIN_DIE_DISTANCE = 1.25;
const TIME_STEP_S = 1 / 120;
const [STIFFNESS, DAMPING, GRAVITY, RESTITUTION] = [420, 30, 30, 0.55];
const MAX_IMPACT_SPEED = 28; // die widths per second; a faster impact is no louder
const [GROW_DURATION_S, BURST_DURATION_S] = [0.22, 0.1];
const TILT = new Quaternion().setFromAxisAngle(new Vector3(0.63, 0.78, 0), 0.8);

const pickRandomDirection = () => new Vector3().randomDirection();

export class Bubble {
  mesh = createBubbleMesh();
  velocity = new Vector3();
  /** @type {Vector3 | null} the spring's target while the bubble is dragged */
  dragTarget = null;
  dieCount = 0; // the bubble is hidden at 0
  growProgress = 0;
  dice = config.geometry.float_offsets.map((coordinates) => {
    const restOffset = new Vector3().fromArray(coordinates).applyQuaternion(TILT);
    const position = restOffset.clone().add(REST_POSITION);
    return {
      restOffset,
      position,
      velocity: new Vector3(),
      spin: new Vector3(),
      quaternion: new Quaternion().random(),
    };
  });
  #secondsSinceBurst = Infinity;
  #onImpact;

  /** @param {(surface: string, strength: number) => void} onImpact */
  constructor(onImpact) {
    this.#onImpact = onImpact;
    this.mesh.position.copy(REST_POSITION);
  }

  get isMoving() {
    const isSettling =
      this.dieCount > 0 && (this.velocity.length() > 0.05 || this.dice.some((die) => die.velocity.length() > 0.05));
    const isResizing = this.growProgress !== Math.sign(this.dieCount);
    return Boolean(this.dragTarget) || isSettling || isResizing || this.#secondsSinceBurst < BURST_DURATION_S;
  }

  startBurst() {
    this.#secondsSinceBurst = this.dieCount = 0;
    this.dragTarget = null;
  }

  /** @param {number} deltaSeconds */
  updateFrame(deltaSeconds) {
    const { uniforms } = this.mesh.material;
    this.#secondsSinceBurst += deltaSeconds;
    const isBursting = this.#secondsSinceBurst < BURST_DURATION_S;
    if (!isBursting && this.#secondsSinceBurst - deltaSeconds < BURST_DURATION_S) this.#resetState();
    if (!isBursting) {
      const growth = (this.dieCount ? deltaSeconds : -deltaSeconds) / GROW_DURATION_S;
      this.growProgress = Math.min(Math.max(this.growProgress + growth, 0), 1);
    }
    for (let step = 0; this.dieCount && step < deltaSeconds / TIME_STEP_S; step++) this.#stepPhysics();
    this.mesh.visible = this.growProgress > 0;
    this.mesh.scale.setScalar(RADIUS * this.scale);
    uniforms.time.value += deltaSeconds;
    uniforms.wobble.value = Math.min(this.velocity.length() / 20, 1);
    uniforms.stretch.value.copy(this.velocity).multiplyScalar(0.006).clampLength(0, 0.25);
    uniforms.tear.value.set(0, -0.83, 0.56, isBursting ? this.#secondsSinceBurst / BURST_DURATION_S : 0);
  }

  get scale() {
    return 1 - (1 - this.growProgress) ** 3;
  }

  #resetState() {
    this.growProgress = 0;
    this.mesh.position.copy(REST_POSITION);
    this.velocity.set(0, 0, 0);
    for (const die of this.dice) {
      die.position.addVectors(REST_POSITION, die.restOffset);
      die.velocity.set(0, 0, 0);
      die.spin.set(0, 0, 0);
    }
  }

  #stepPhysics() {
    const centre = this.mesh.position;
    const target = this.dragTarget ?? REST_POSITION;
    const acceleration = target.clone().sub(centre).multiplyScalar(STIFFNESS).addScaledVector(this.velocity, -DAMPING);
    centre.addScaledVector(this.velocity.addScaledVector(acceleration, TIME_STEP_S), TIME_STEP_S);
    const dice = this.dice.slice(0, this.dieCount);
    for (const [index, die] of dice.entries()) {
      if (this.dragTarget) die.velocity.z -= GRAVITY * TIME_STEP_S;
      else die.velocity.lerp(die.restOffset.clone().add(centre).sub(die.position).multiplyScalar(8), 0.2);
      die.position.addScaledVector(die.velocity, TIME_STEP_S);
      const angle = die.spin.multiplyScalar(this.dragTarget ? 0.985 : 0.95).length() * TIME_STEP_S;
      die.quaternion.premultiply(new Quaternion().setFromAxisAngle(die.spin.clone().normalize(), angle)).normalize();
      if (this.dragTarget) for (const otherDie of dice.slice(0, index)) this.#resolveDieCollision(die, otherDie);
      this.#resolveWallCollision(die);
    }
  }

  /** @param {Bubble["dice"][number]} die */
  #resolveWallCollision(die) {
    const outward = die.position.clone().sub(this.mesh.position);
    if (outward.length() <= MAX_DIE_OFFSET) return;
    die.position.copy(this.mesh.position).addScaledVector(outward.normalize(), MAX_DIE_OFFSET);
    const closingSpeed = die.velocity.clone().sub(this.velocity).dot(outward);
    if (closingSpeed <= 0) return;
    die.velocity.addScaledVector(outward, -(1 + RESTITUTION) * closingSpeed);
    this.#handleImpact(die, "bubble", closingSpeed);
  }

  /**
   * @param {Bubble["dice"][number]} die
   * @param {Bubble["dice"][number]} otherDie
   */
  #resolveDieCollision(die, otherDie) {
    const separation = die.position.clone().sub(otherDie.position);
    const overlap = MIN_DIE_DISTANCE - separation.length();
    if (overlap <= 0) return;
    const closingSpeed = Math.max(otherDie.velocity.clone().sub(die.velocity).dot(separation.normalize()), 0);
    for (const [body, factor] of /** @type {const} */ ([
      [die, 0.5],
      [otherDie, -0.5],
    ])) {
      body.position.addScaledVector(separation, overlap * factor);
      body.velocity.addScaledVector(separation, (1 + RESTITUTION) * closingSpeed * factor);
    }
    this.#handleImpact(die, "die", closingSpeed);
  }

  /**
   * @param {Bubble["dice"][number]} die
   * @param {string} surface
   * @param {number} speed
   */
  #handleImpact(die, surface, speed) {
    if (speed < 3) return;
    die.spin.addScaledVector(pickRandomDirection(), speed * 0.7).clampLength(0, 20);
    this.#onImpact(surface, Math.min(speed / MAX_IMPACT_SPEED, 1));
  }
}
