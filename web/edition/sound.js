// Plays the desktop game's sounds and music. Browsers block audio until the first user gesture.
// Everything plays through Web Audio: on iOS, an <audio> element ignores both its `volume` and the silent switch.

import { config, getAssetUrl } from "./config.js";

const THROW_SOUND_NAMES = ["grab", "bubble", "die", "pop", "grass", "stone"];
const MIN_IMPACT_INTERVAL_S = 0.022; // between two impacts on the same surface
const IMPACT_DECAY_S = 0.09;
const MUSIC_SAMPLE_RATE = 32_000; // the file's own; decoding at the device's rate would take more memory
const MUSIC_IDLE_TIMEOUT_MS = 60_000;

/** @type {AudioContext | undefined} */
let audioContext;
/** @type {Map<string, AudioBuffer[]>} */
const variantsByName = new Map();
/** @type {Record<string, number>} */
const lastImpactTimeBySurface = {};
let hasRequestedMusic = false;
/** @type {AudioBuffer | undefined} */
let musicBuffer;
/** @type {{source: AudioBufferSourceNode, gainNode: GainNode, startTime: number} | undefined} */
let musicPlayback;
let musicOffsetS = 0;
let musicGain = 0;
let volume = 0.64;
let recentImpacts = { level: 0, time: 0 }; // their summed gain, which decays and attenuates the next impact
/** @type {ReturnType<typeof setTimeout> | undefined} */
let musicIdleTimer;

/** @param {string[]} names */
function loadSounds(names) {
  for (const name of names.filter((candidate) => audioContext && !variantsByName.has(candidate))) {
    variantsByName.set(name, []);
    for (let variant = 1; variant <= config.sounds[name]; variant++) {
      fetch(getAssetUrl(`audio/${name}-${variant}.wav`))
        .then((response) => response.arrayBuffer())
        .then((bytes) => audioContext?.decodeAudioData(bytes))
        .then((buffer) => buffer && variantsByName.get(name)?.push(buffer))
        .catch(() => variantsByName.delete(name));
    }
  }
}

async function loadMusic() {
  hasRequestedMusic = true;
  try {
    const response = await fetch(getAssetUrl("audio/music.mp3")); // Safari decodes Ogg only from 18.4
    musicBuffer = await new OfflineAudioContext(2, 1, MUSIC_SAMPLE_RATE).decodeAudioData(await response.arrayBuffer());
    setMusicGain(musicGain);
  } catch {
    hasRequestedMusic = false; // the next state retries
  }
}

/** @param {number} gain 0 pauses the music */
function setMusicGain(gain) {
  musicGain = gain;
  if (!audioContext) return;
  if (musicPlayback && gain) {
    musicPlayback.gainNode.gain.value = gain;
  } else if (musicPlayback) {
    musicPlayback.source.stop();
    musicOffsetS += audioContext.currentTime - musicPlayback.startTime;
    musicPlayback = undefined;
  } else if (gain && musicBuffer) {
    const source = new AudioBufferSourceNode(audioContext, { buffer: musicBuffer, loop: true });
    const gainNode = new GainNode(audioContext, { gain });
    source.connect(gainNode).connect(audioContext.destination);
    source.start(0, musicOffsetS % musicBuffer.duration);
    musicPlayback = { source, gainNode, startTime: audioContext.currentTime };
  } else if (gain && !hasRequestedMusic) {
    loadMusic();
  }
}

/** Must be called on every pointer or key event. */
export function unlockAudio() {
  if (!window.AudioContext) return;
  // An ambient session obeys the silent switch, and mixes with other apps' audio.
  const { audioSession } = /** @type {{audioSession?: {type: string}}} */ (navigator);
  if (audioSession && !audioContext) audioSession.type = "ambient";
  audioContext ??= new AudioContext();
  if (audioContext.state !== "running") audioContext.resume().catch(() => {});
  loadSounds(THROW_SOUND_NAMES);
}

/**
 * Applies the volumes in `scene`. The music and the remaining sounds load after the first throw, so as not to delay it.
 * @param {Protocol.SceneState} scene
 * @param {boolean} hasThrown
 */
export function updateAudio(scene, hasThrown) {
  volume = scene.sound_volume ** 2;
  if (!audioContext || !hasThrown) return;
  loadSounds(Object.keys(config.sounds));
  setMusicGain(document.hidden ? 0 : scene.music_volume ** 2);
  clearTimeout(musicIdleTimer);
  musicIdleTimer = setTimeout(() => setMusicGain(0), MUSIC_IDLE_TIMEOUT_MS);
}

/** @param {string} name */
export function playSound(name, gain = 1, playbackRate = 1) {
  const variants = variantsByName.get(name);
  if (!audioContext || !variants?.length || !volume) return;
  const buffer = variants[Math.floor(Math.random() * variants.length)];
  const source = new AudioBufferSourceNode(audioContext, { buffer, playbackRate });
  source.connect(new GainNode(audioContext, { gain: gain * volume })).connect(audioContext.destination);
  source.start();
}

/**
 * @param {string} surface
 * @param {number} strength from 0 to 1
 */
export function playImpact(surface, strength) {
  const now = performance.now() / 1000;
  if (now - (lastImpactTimeBySurface[surface] ?? 0) < MIN_IMPACT_INTERVAL_S) return;
  lastImpactTimeBySurface[surface] = now;
  const level = recentImpacts.level * Math.exp((recentImpacts.time - now) / IMPACT_DECAY_S);
  const gain = strength ** 0.65 / (1 + 0.6 * level);
  recentImpacts = { level: level + gain, time: now };
  playSound(surface, gain, 0.82 + 0.22 * strength + 0.12 * Math.random());
}

document.addEventListener("visibilitychange", () => setMusicGain(0));
