// Types that the page's modules share. The protocol's types are in `protocol.d.ts`.

type UiStrings = Record<string, string>;
type PressHandler = (controlId: string, text?: string) => void;
type PageNode = Protocol.Page["body"][number];
type ControlNode = Pick<Protocol.Button, "id" | "action" | "label" | "role" | "is_on">;
type InputMessage = Exclude<Protocol.Messages["client"], Protocol.HelloMessage>;

interface Transport {
  state?: Protocol.ViewState | null;
  sendMessage(message: InputMessage): void;
}
