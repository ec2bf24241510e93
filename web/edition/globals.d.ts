// Types that the browser edition's modules share.

/** A message from the game worker. `errorKey` is a UI string key, or "" when the error has cleared. */
type WorkerMessage = Protocol.BrowserUpdate & {
  errorKey?: string;
  detail?: string;
  /** Whether `state` is the previous visit's, which is displayed until Python has started. */
  isCached?: boolean;
  /** The counts of processed games and of all games. */
  importProgress?: [number, number];
  recoveryData?: import("./file_store.js").RecoveryData;
  filesByPath?: Record<string, Uint8Array<ArrayBuffer>>;
};
type Landscape = Pick<Protocol.SceneState, "season" | "time_of_day" | "keepsakes">;

/** The static configuration that `tools/build/web.py` embeds in the page. */
interface BuildConfig {
  ui_strings: Record<string, UiStrings>;
  languages: Record<string, string>;
  seasons: string[];
  reducedSpeed: number;
  framing: { span: number[]; hours: number; keepsakes: Record<string, number[]> };
  geometry: {
    pitch: number;
    distance: number;
    home: number[];
    radius: number;
    float_offsets: number[][];
    normals: number[][];
    cornerRadius: number;
    wall: Record<"x" | "y" | "heading" | "length" | "height" | "thickness", number>[];
  };
  sounds: Record<string, number>;
}

// esbuild imports the desktop's shaders as strings.
declare module "*.vert";
declare module "*.frag";
