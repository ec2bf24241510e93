// Renders the bubble and the dice with WebGL, from the throw to the tray. It draws no frames while nothing moves.

import * as THREE from "three";
import { getElement } from "../dom.js";
import { Bubble, REST_POSITION } from "./bubble.js";
import { config, getAssetUrl } from "./config.js";
import { CAMERA_POSITION, createDieMesh, createShadowMesh, createWallOccluder, FACE_NORMALS } from "./meshes.js";
import { Flight, loadThrowBank } from "./throw_playback.js";

const BLEND_DURATION_S = 0.22; // from the release poses to the recorded trajectory, while the dice are still airborne
const [TRAY_MOVE_DELAY_S, TRAY_MOVE_DURATION_S] = [0.3, 0.3];
const MAX_TIME_STEP_S = 0.25;
const FAST_FORWARD_SPEED = 3;
const DUPLICATE_OPACITY = 0.6; // of the dice in the bubble while the tray also shows them

/** @typedef {import("./throw_playback.js").Pose} Pose */
/** @typedef {{playImpact: (surface: string, strength: number) => void, playSound: (name: string) => void}} SoundPlayer */

/** @param {number} fraction */
const applyEasing = (fraction) => THREE.MathUtils.smoothstep(fraction, 0, 1);

/**
 * Rejects if WebGL is unavailable.
 * @param {SoundPlayer} soundPlayer
 * @param {(flightId: number) => void} onFlightEnd
 */
export async function createDiceRenderer(soundPlayer, onFlightEnd) {
  const bankPromise = loadThrowBank();
  const renderer = new THREE.WebGLRenderer({
    canvas: getElement("stage"),
    alpha: true,
    antialias: devicePixelRatio < 2,
  });
  return new DiceRenderer(renderer, await bankPromise, soundPlayer, onFlightEnd);
}

export class DiceRenderer {
  #renderer;
  #throwBank;
  #soundPlayer;
  #onFlightEnd;
  #bubble;
  #wall = createWallOccluder();
  #sceneGraph = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera();
  /** @type {{value: THREE.Texture | null}} */
  #atlasUniform = { value: null };
  #textureName = "";
  #dice = config.geometry.float_offsets.map(() => ({
    mesh: createDieMesh(this.#atlasUniform),
    shadow: createShadowMesh(),
  }));
  #viewport = { x: 0, y: 0, dieSize: 1 };
  #targetState = { bubbleDieCount: 0, hasDiceInTray: false, isBotShaking: false, speed: 1 };
  /** @type {THREE.Vector3 | null} */
  #dragTarget = null;
  /** @type {{spec: Protocol.FlightSpec, flight: Flight, startPoses: Pose[], time: number, speed: number, isEndReported: boolean} | null} */
  #playback = null;
  /** @type {{sockets: HTMLElement[], time: number} | null} */
  #trayMove = null;
  #lastFlightId = 0;
  /** @type {number | null} null while the render loop is stopped */
  #lastFrameTime = null;

  /**
   * @param {THREE.WebGLRenderer} renderer
   * @param {import("./throw_playback.js").ThrowBank} throwBank
   * @param {SoundPlayer} soundPlayer
   * @param {(flightId: number) => void} onFlightEnd
   */
  constructor(renderer, throwBank, soundPlayer, onFlightEnd) {
    this.#renderer = renderer;
    this.#throwBank = throwBank;
    this.#soundPlayer = soundPlayer;
    this.#onFlightEnd = onFlightEnd;
    this.#bubble = new Bubble(soundPlayer.playImpact);
    this.#sceneGraph.add(this.#wall, this.#bubble.mesh, ...this.#dice.flatMap(({ mesh, shadow }) => [mesh, shadow]));
    this.#camera.up.set(0, 0, 1);
    this.#camera.position.copy(CAMERA_POSITION);
    this.#camera.lookAt(0, 0, 0);
    this.#camera.updateMatrixWorld();
    renderer.domElement.addEventListener("webglcontextrestored", () => this.#requestFrame());
  }

  /**
   * As on the desktop, the camera is fixed. `viewport` only scales and shifts the projection.
   * @param {import("./island.js").Viewport} viewport
   */
  setViewport(viewport) {
    const { offsetWidth: width, offsetHeight: height } = getElement("play");
    const { x, y, dieSize } = viewport;
    const near = 15;
    const pixelSize = near / (dieSize * config.geometry.distance);
    this.#viewport = viewport;
    const [left, right, top, bottom] = [-x, width - x, y, y - height].map((pixels) => pixels * pixelSize);
    this.#camera.projectionMatrix.makePerspective(left, right, top, bottom, near, 220);
    this.#renderer.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
    this.#requestFrame();
  }

  /**
   * @param {Pick<Protocol.SceneState, "has_numerals" | "bubble_die_count" | "is_bot_shaking" | "flight">} scene
   * @param {string} colour
   * @param {number} speed
   * @param {Protocol.TraySocket[]} tray
   */
  setScene(
    { has_numerals, bubble_die_count: bubbleDieCount, is_bot_shaking: isBotShaking, flight },
    colour,
    speed,
    tray,
  ) {
    const targetState = {
      bubbleDieCount,
      hasDiceInTray: tray.some(({ die_index }) => die_index !== null),
      isBotShaking,
      speed,
    };
    const hasChanged = JSON.stringify(targetState) !== JSON.stringify(this.#targetState);
    this.#targetState = targetState;
    this.#loadTexture(colour + (has_numerals ? "-numerals" : ""));
    if (flight && flight.flight_id !== this.#lastFlightId) this.#startFlight(flight);
    else if (!flight && this.#playback) this.#startTrayMove(tray);
    if (hasChanged || this.#playback) this.#requestFrame();
  }

  /** @param {number[] | null} offset in pixels from the bubble's rest position, or null to release the bubble */
  setDragOffset(offset) {
    const [right, down] = (offset ?? [0, 0]).map((pixels) => pixels / this.#viewport.dieSize);
    this.#dragTarget =
      offset && new THREE.Vector3(right, -down, 0).applyQuaternion(this.#camera.quaternion).add(REST_POSITION);
    this.#requestFrame();
  }

  /** Speeds up the current flight, if there is one. */
  enableFastForward() {
    if (this.#playback) this.#playback.speed = FAST_FORWARD_SPEED;
  }

  /** @param {string} textureName */
  async #loadTexture(textureName) {
    if (textureName === this.#textureName) return;
    this.#textureName = textureName;
    const texture = await new THREE.TextureLoader().loadAsync(getAssetUrl(`dice/${textureName}.png`)).catch(() => null);
    if (!texture || textureName !== this.#textureName) return;
    this.#atlasUniform.value?.dispose();
    this.#atlasUniform.value = texture;
    this.#requestFrame();
  }

  /** @param {Protocol.FlightSpec} spec */
  #startFlight(spec) {
    this.#clearPlayback();
    this.#lastFlightId = spec.flight_id;
    const startPoses = this.#bubble.dice.map(({ position, quaternion }) => ({
      position: position.clone(),
      quaternion: quaternion.clone(),
    }));
    const flight = new Flight(this.#throwBank, spec.faces, spec.velocity);
    this.#playback = { spec, flight, startPoses, time: 0, speed: 1, isEndReported: false };
    this.#dragTarget = null;
    this.#bubble.startBurst();
    this.#soundPlayer.playSound("pop");
  }

  /** @param {Protocol.TraySocket[]} tray */
  #startTrayMove(tray) {
    const { die_indices = [], faces = [] } = this.#playback?.spec ?? {};
    const socketIndexes = die_indices.map((die, index) =>
      tray.findIndex((socket) => socket.die_index === die && socket.face === faces[index]),
    );
    if (socketIndexes.includes(-1)) return this.#clearPlayback();
    const sockets = socketIndexes.map(
      (index) => /** @type {HTMLElement} */ (getElement("tray").children[index].children[0]),
    );
    for (const socket of sockets) socket.classList.add("in-flight");
    this.#trayMove ??= { sockets, time: 0 };
  }

  #clearPlayback() {
    for (const socket of getElement("tray").querySelectorAll(".in-flight")) socket.classList.remove("in-flight");
    this.#playback = this.#trayMove = null;
    this.#requestFrame();
  }

  #requestFrame() {
    if (this.#lastFrameTime !== null) return;
    this.#lastFrameTime = performance.now();
    requestAnimationFrame(this.#renderFrame);
  }

  #renderFrame = () => {
    const now = performance.now();
    const deltaSeconds = Math.min((now - (this.#lastFrameTime ?? now)) / 1000, MAX_TIME_STEP_S);
    this.#updateBubble(deltaSeconds, now / 1000);
    if (this.#playback) this.#advancePlayback(deltaSeconds * Math.max(this.#targetState.speed, this.#playback.speed));
    if (!this.#playback) this.#positionDiceInBubble();
    this.#wall.visible = this.#playback !== null && (this.#trayMove?.time ?? 0) <= TRAY_MOVE_DELAY_S;
    this.#renderer.render(this.#sceneGraph, this.#camera);
    const isBubbleOutdated = this.#bubble.dieCount !== this.#targetState.bubbleDieCount;
    const isMoving =
      this.#bubble.isMoving || (this.#playback ? !this.#playback.isEndReported || this.#trayMove : isBubbleOutdated);
    this.#lastFrameTime = isMoving ? now : null;
    if (isMoving) requestAnimationFrame(this.#renderFrame);
  };

  /**
   * @param {number} deltaSeconds
   * @param {number} time in seconds
   */
  #updateBubble(deltaSeconds, time) {
    const bubble = this.#bubble;
    const botShakeTarget = new THREE.Vector3(2 * Math.sin(time * 25), 0, 1 + Math.sin(time * 31)).add(REST_POSITION);
    bubble.dieCount = this.#playback ? 0 : this.#targetState.bubbleDieCount;
    bubble.dragTarget = bubble.dieCount ? (this.#targetState.isBotShaking ? botShakeTarget : this.#dragTarget) : null;
    bubble.updateFrame(deltaSeconds);
  }

  #positionDiceInBubble() {
    const bubble = this.#bubble;
    const centre = bubble.mesh.position;
    for (const [index, { position, quaternion }] of bubble.dice.entries()) {
      const pose = { position: position.clone().sub(centre).multiplyScalar(bubble.scale).add(centre), quaternion };
      const opacity = this.#targetState.hasDiceInTray && !bubble.dragTarget ? DUPLICATE_OPACITY : 1;
      this.#updateDieMesh(index, pose, index < bubble.dieCount ? bubble.scale : 0, opacity, 0.45);
    }
  }

  /** @param {number} deltaSeconds */
  #advancePlayback(deltaSeconds) {
    const playback = this.#playback;
    if (!playback) return;
    const { spec, flight, startPoses } = playback;
    for (const [, surface, strength] of flight.getImpacts(playback.time, playback.time + deltaSeconds)) {
      this.#soundPlayer.playImpact(surface, strength);
    }
    playback.time += deltaSeconds;
    if (this.#trayMove) this.#trayMove.time += deltaSeconds;
    const blendProgress = applyEasing(playback.time / BLEND_DURATION_S);
    const trayProgress = applyEasing(((this.#trayMove?.time ?? 0) - TRAY_MOVE_DELAY_S) / TRAY_MOVE_DURATION_S);
    for (const index of this.#dice.keys()) {
      const isThrown = index < spec.faces.length;
      let pose = isThrown
        ? interpolatePose(startPoses[index], flight.samplePose(index, playback.time), blendProgress)
        : startPoses[index];
      let scale = Number(isThrown);
      if (isThrown && this.#trayMove) {
        const socketPose = this.#computeSocketPose(this.#trayMove.sockets[index], spec.faces[index], pose.quaternion);
        pose = interpolatePose(pose, socketPose, trayProgress);
        scale = THREE.MathUtils.lerp(1, socketPose.scale, trayProgress);
      }
      this.#updateDieMesh(index, pose, scale, 1, 1 - Math.min(trayProgress * 4, 1));
    }
    if (playback.time >= flight.duration && !playback.isEndReported) {
      playback.isEndReported = true;
      this.#onFlightEnd(spec.flight_id);
    }
    if (trayProgress === 1) this.#clearPlayback();
  }

  /**
   * Returns the pose and scale at which a 3D die covers the DOM die in `socket`, rotating least from `currentRotation`.
   * @param {HTMLElement} socket
   * @param {number} face
   * @param {THREE.Quaternion} currentRotation
   */
  #computeSocketPose(socket, face, currentRotation) {
    const [bounds, playBounds] = [socket.getBoundingClientRect(), getElement("play").getBoundingClientRect()];
    const { x, y, dieSize } = this.#viewport;
    const [right, up] = [
      bounds.x + bounds.width / 2 - playBounds.x - x,
      y - (bounds.y + bounds.height / 2 - playBounds.y),
    ];
    const position = new THREE.Vector3(right / dieSize, up / dieSize, 0).applyQuaternion(this.#camera.quaternion);
    const faceRotation = new THREE.Quaternion().setFromUnitVectors(FACE_NORMALS[face - 1], FACE_NORMALS[0]);
    const candidates = [0, 1, 2, 3].map((quarterTurns) => {
      const spin = new THREE.Quaternion().setFromAxisAngle(FACE_NORMALS[0], (quarterTurns * Math.PI) / 2);
      return this.#camera.quaternion.clone().multiply(spin).multiply(faceRotation);
    });
    const quaternion = candidates.reduce((best, candidate) =>
      candidate.angleTo(currentRotation) < best.angleTo(currentRotation) ? candidate : best,
    );
    return { position, quaternion, scale: bounds.width / dieSize };
  }

  /**
   * @param {number} index
   * @param {Pose} pose
   * @param {number} scale
   * @param {number} opacity
   * @param {number} shadowStrength
   */
  #updateDieMesh(index, { position, quaternion }, scale, opacity, shadowStrength) {
    const { mesh, shadow } = this.#dice[index];
    mesh.visible = shadow.visible = scale > 0 && this.#atlasUniform.value !== null;
    mesh.position.copy(position);
    mesh.quaternion.copy(quaternion);
    mesh.scale.setScalar(scale);
    mesh.material.uniforms.opacity.value = opacity;
    const height = Math.max(position.z, 0.5);
    const isOverLawn = Math.hypot(position.x / 9, position.y / 7.5) < 1;
    shadow.position.set(position.x + 0.45 * Math.sqrt(height), position.y, 0);
    shadow.scale.setScalar((0.95 + 0.08 * height) * Math.min(scale, 1));
    shadow.material.uniforms.opacity.value = (Number(isOverLawn) * shadowStrength * 0.6) / (0.8 + 0.4 * height);
  }
}

/** @type {(start: Pose, end: Pose, fraction: number) => Pose} */
const interpolatePose = (start, end, fraction) => ({
  position: start.position.clone().lerp(end.position, fraction),
  quaternion: start.quaternion.clone().slerp(end.quaternion, fraction),
});
