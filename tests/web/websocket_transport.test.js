import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { WebSocketTransport } from "../../web/websocket_transport.js";

let sockets;
let errorKeys;
let transport;

class FakeWebSocket {
  sentMessages = [];

  constructor() {
    sockets.push(this);
  }

  send(json) {
    this.sentMessages.push(JSON.parse(json));
  }

  close() {}

  receiveMessage(message) {
    this.onmessage({ data: JSON.stringify(message) });
  }

  acknowledgeMessages(count) {
    this.receiveMessage({ state: { client: { received_count: count } } });
  }
}

const buildPressMessage = (controlId) => ({ kind: "PressControlMessage", page_id: 0, control_id: controlId });
const listSentIds = (socket) => socket.sentMessages.map((message) => message.control_id);

beforeEach(() => {
  mock.timers.enable({ apis: ["setTimeout"] });
  [sockets, errorKeys] = [[], []];
  const storedItems = new Map();
  const globals = {
    WebSocket: FakeWebSocket,
    location: { host: "host:1", hash: "#invitation" },
    document: { hidden: false },
    navigator: { languages: ["fi"] },
    localStorage: { getItem: (key) => storedItems.get(key), setItem: (key, value) => storedItems.set(key, value) },
  };
  for (const [name, value] of Object.entries(globals))
    Object.defineProperty(globalThis, name, { value, configurable: true });
  transport = new WebSocketTransport(
    () => {},
    (errorKey) => errorKeys.push(errorKey),
  );
});

afterEach(() => mock.timers.reset());

test("hello has the invitation key, and the stored token after a reload", () => {
  sockets[0].receiveMessage({ token: "secret" });
  new WebSocketTransport(
    () => {},
    () => {},
  );
  sockets[1].onopen();
  const expectedHello = { kind: "HelloMessage", invitation_key: "invitation", token: "secret", languages: ["fi"] };
  assert.deepEqual(sockets[1].sentMessages, [expectedHello]);
});

test("a message waits for the previous acknowledgement and for the send interval", () => {
  sockets[0].acknowledgeMessages(0);
  for (const controlId of "abc") transport.sendMessage(buildPressMessage(controlId));
  mock.timers.tick(1000);
  assert.deepEqual(listSentIds(sockets[0]), ["a"]);
  sockets[0].acknowledgeMessages(1);
  sockets[0].acknowledgeMessages(2);
  assert.deepEqual(listSentIds(sockets[0]), ["a", "b"]);
  mock.timers.tick(70);
  assert.deepEqual(listSentIds(sockets[0]), ["a", "b", "c"]);
});

test("a silent server causes a reconnection, which drops the queued messages", () => {
  sockets[0].acknowledgeMessages(0);
  for (const controlId of "ab") transport.sendMessage(buildPressMessage(controlId));
  mock.timers.tick(5000);
  assert.equal(errorKeys.at(-1), "unreachable");
  mock.timers.tick(1000);
  sockets[1].acknowledgeMessages(0);
  assert.deepEqual([listSentIds(sockets[1]), errorKeys.at(-1)], [[], ""]);
});

test("a heartbeat postpones the timeout", () => {
  mock.timers.tick(4000);
  sockets[0].receiveMessage({});
  mock.timers.tick(4000);
  assert.deepEqual(errorKeys, []);
});

test("a phone that was removed doesn't reconnect", () => {
  sockets[0].onclose({ code: 4003 });
  mock.timers.tick(60_000);
  assert.deepEqual([errorKeys, sockets.length], [["removed"], 1]);
});
