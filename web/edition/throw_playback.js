// Plays back a throw recorded with the desktop's Bullet physics, with the dice rotated to land on the game's faces.

import { Quaternion, Vector3 } from "three";
import { getAssetUrl } from "./config.js";
import { FACE_NORMALS } from "./meshes.js";

const DEFAULT_THROW_SPEED = 16; // die widths per second
const VALUES_PER_POSE = 7;

/** @typedef {{position: Vector3, quaternion: Quaternion}} Pose */
/** @typedef {[time: number, surface: string, strength: number]} Impact */
/**
 * @typedef {{dice: number, velocity: number[], start: number, frames: number, impacts: Impact[]}} ThrowRecording
 *   `dice` and `frames` are counts, `velocity` is the throw velocity, and `start` is an offset into `poseData`
 */
/**
 * @typedef {{framesASecond: number, stepsAUnit: number, throws: ThrowRecording[], poseData: Int16Array}} ThrowBank
 *   `poseData` is fixed-point, with the scale factor `stepsAUnit`
 */

/** @returns {Promise<ThrowBank>} */
export async function loadThrowBank() {
  const [indexResponse, dataResponse] = await Promise.all([
    fetch(getAssetUrl("throws.json")),
    fetch(getAssetUrl("throws.bin")),
  ]);
  return { ...(await indexResponse.json()), poseData: new Int16Array(await dataResponse.arrayBuffer()) };
}

/**
 * Returns the recording nearest to `velocity` in speed, and then in direction. Ties, such as drops, are broken randomly.
 * @param {ThrowRecording[]} recordings
 * @param {number[]} velocity
 */
function findNearestRecording(recordings, [right, down]) {
  const costs = recordings.map(({ velocity }) => {
    const speedDifference = Math.abs(Math.hypot(...velocity) - Math.hypot(right, down));
    return 100 * Math.round(speedDifference) + Math.hypot(velocity[0] - right, velocity[1] - down) + Math.random();
  });
  return recordings[costs.indexOf(Math.min(...costs))];
}

export class Flight {
  #bank;
  #recording;
  #faceRotations;

  /**
   * @param {ThrowBank} bank
   * @param {number[]} faces
   * @param {number[] | null} velocity [right, down] in die widths per second, or null for a default throw
   */
  constructor(bank, faces, velocity) {
    const angle = Math.PI * Math.random();
    const candidates = bank.throws.filter(({ dice }) => dice === faces.length);
    const defaultVelocity = [DEFAULT_THROW_SPEED * Math.cos(angle), -DEFAULT_THROW_SPEED * Math.sin(angle)];
    this.#bank = bank;
    this.#recording = findNearestRecording(candidates, velocity ?? defaultVelocity);
    this.duration = (this.#recording.frames - 1) / bank.framesASecond;
    // Applying one of the cube's symmetries throughout the flight makes a die land on any face without a visible flip.
    this.#faceRotations = faces.map((face, dieIndex) => {
      const { quaternion } = this.#readPose(this.#recording.frames - 1, dieIndex);
      const heights = FACE_NORMALS.map((normal) => normal.clone().applyQuaternion(quaternion).z);
      return new Quaternion().setFromUnitVectors(
        FACE_NORMALS[face - 1],
        FACE_NORMALS[heights.indexOf(Math.max(...heights))],
      );
    });
  }

  /**
   * @param {number} dieIndex among the thrown dice
   * @param {number} time in seconds since the release
   * @returns {Pose}
   */
  samplePose(dieIndex, time) {
    const framePosition = Math.min(time, this.duration) * this.#bank.framesASecond;
    const frame = Math.min(Math.floor(framePosition), this.#recording.frames - 2);
    const [previousPose, nextPose] = [this.#readPose(frame, dieIndex), this.#readPose(frame + 1, dieIndex)];
    return {
      position: previousPose.position.lerp(nextPose.position, framePosition - frame),
      quaternion: previousPose.quaternion
        .slerp(nextPose.quaternion, framePosition - frame)
        .multiply(this.#faceRotations[dieIndex]),
    };
  }

  /** @type {(startTime: number, endTime: number) => Impact[]} */
  getImpacts = (startTime, endTime) => this.#recording.impacts.filter(([time]) => startTime < time && time <= endTime);

  /**
   * @param {number} frame
   * @param {number} dieIndex
   */
  #readPose(frame, dieIndex) {
    const offset = this.#recording.start + (frame * this.#recording.dice + dieIndex) * VALUES_PER_POSE;
    const values = Array.from(
      this.#bank.poseData.subarray(offset, offset + VALUES_PER_POSE),
      (value) => value / this.#bank.stepsAUnit,
    );
    return { position: new Vector3().fromArray(values), quaternion: new Quaternion().fromArray(values, 3).normalize() };
  }
}
