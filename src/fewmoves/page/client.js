// Requests to the server that sent this page.
const token = new URLSearchParams(location.search).get("token");

// The message leaves the remedies out, since the server words those as keys of a request.
class Refusal extends Error {
  constructor(message, status, remedies = []) {
    super(message);
    this.status = status;
    this.remedies = remedies;
  }
}

async function post(name, body, { signal, accept = "application/json" } = {}) {
  const headers = { "Content-Type": "application/json", Accept: accept };
  if (token) headers.Authorization = `Bearer ${token}`;
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  const reply = await fetch(`api/${name}`, request).catch(() => {
    throw new Refusal("the server does not answer; is `fewmoves serve` still running?");
  });
  if (reply.ok) return reply;
  const { error, cause, remedies } = await reply.json();
  throw new Refusal(cause ?? error, reply.status, remedies);
}

async function ask(name, body, signal) {
  return (await post(name, body, { signal })).json();
}

// Yields the result so far whenever a bound moves, and at last the final one.
async function* follow(name, body, signal) {
  const reply = await post(name, body, { signal, accept: "application/x-ndjson" });
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop();
    for (const result of lines.map((line) => JSON.parse(line))) {
      if (result.error) throw new Refusal(result.cause ?? result.error);
      yield result;
    }
  }
}

const asSentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? "" : ".");

