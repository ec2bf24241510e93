// A phone's WebSocket connection to the server. It reconnects automatically, and sends a message only after the
// previous one has been acknowledged.

const RETRY_MS = 1000;
const HEARTBEAT_TIMEOUT_MS = 5000; // the server sends a heartbeat every two seconds
const SEND_INTERVAL_MS = 70; // the server disconnects a client that sends more than 20 messages a second
const MAX_QUEUE_LENGTH = 16;
const MAX_TEXT_LENGTH = 1000; // the server disconnects a client that sends a much longer message
/** @type {Record<number, string>} the close codes that stop automatic reconnection, and their UI string keys */
const ERROR_KEY_BY_CLOSE_CODE = { 4001: "otherTabActive", 4002: "stopped", 4003: "removed", 4004: "full" };

// If the browser denies access to localStorage, the token, and with it the seat, is lost on reload.
function loadToken() {
  try {
    return localStorage.getItem("pass") || "";
  } catch {
    return "";
  }
}

/** @param {string} token */
function saveToken(token) {
  try {
    localStorage.setItem("pass", token);
  } catch {
    // See `loadToken`.
  }
}

export class WebSocketTransport {
  /**
   * @param {(message: Protocol.ServerMessage) => void} onMessage
   * @param {(errorKey: string) => void} onError receives a UI string key, or "" when the error has cleared
   */
  constructor(onMessage, onError) {
    this.onMessage = onMessage;
    this.onError = onError;
    this.token = loadToken();
    /** @type {WebSocket | null} */
    this.socket = null;
    /** @type {Protocol.ViewState | null} */
    this.state = null;
    /** @type {object[]} */
    this.sendQueue = [];
    this.sentCount = 0;
    this.openSocket();
  }

  openSocket() {
    this.closeSocket();
    const socket = new WebSocket(`ws://${location.host}/socket`);
    this.socket = socket;
    socket.onopen = () => {
      const languages = navigator.languages.slice(0, 20);
      /** @type {Protocol.HelloMessage} */
      const hello = { kind: "HelloMessage", invitation_key: location.hash.slice(1, 100), token: this.token, languages };
      socket.send(JSON.stringify(hello));
    };
    socket.onmessage = (event) => this.receiveMessage(JSON.parse(event.data));
    socket.onclose = (event) => this.handleDisconnect(ERROR_KEY_BY_CLOSE_CODE[event.code]);
    this.resetHeartbeatTimeout();
  }

  /** @param {InputMessage} message */
  sendMessage(message) {
    if ("text" in message) message.text = message.text?.slice(0, MAX_TEXT_LENGTH);
    if (this.state && this.sendQueue.length < MAX_QUEUE_LENGTH) {
      this.sendQueue.push(message);
      this.flushQueue();
    }
  }

  flushQueue() {
    if (
      this.throttleTimer ||
      !this.sendQueue.length ||
      !this.state ||
      this.state.client.received_count < this.sentCount
    )
      return;
    this.socket?.send(JSON.stringify(this.sendQueue.shift()));
    this.sentCount += 1;
    this.throttleTimer = setTimeout(() => {
      this.throttleTimer = null;
      this.flushQueue();
    }, SEND_INTERVAL_MS);
  }

  /** @param {Protocol.ServerMessage} message */
  receiveMessage(message) {
    this.resetHeartbeatTimeout();
    if (message.token) {
      this.token = message.token;
      saveToken(this.token);
    }
    if (message.state) {
      this.state = message.state;
      this.flushQueue();
    }
    if (message.state || message.is_awaiting_approval) this.onError("");
    this.onMessage(message);
  }

  resetHeartbeatTimeout() {
    clearTimeout(this.connectionTimer);
    this.connectionTimer = setTimeout(() => this.handleDisconnect(), HEARTBEAT_TIMEOUT_MS);
  }

  /** @param {string} [errorKey] if given, the transport doesn't reconnect */
  handleDisconnect(errorKey) {
    this.closeSocket();
    this.onError(errorKey || "unreachable");
    if (!errorKey) this.connectionTimer = setTimeout(() => this.retryConnection(), RETRY_MS);
  }

  // A hidden tab doesn't reconnect, because it would take the seat from the active tab.
  retryConnection() {
    if (document.hidden) this.connectionTimer = setTimeout(() => this.retryConnection(), RETRY_MS);
    else this.openSocket();
  }

  closeSocket() {
    clearTimeout(this.connectionTimer);
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    this.socket = this.state = null;
    this.sendQueue = [];
    this.sentCount = 0;
  }
}
