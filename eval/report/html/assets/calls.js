// A task's model calls: what the model saw, its reasoning and its reply.

const NO_CALLS = { calls: [], messages: {}, pictures: {} };
const ROLES = { system: "System prompt", user: "User", assistant: "Model", tool: "Result of its call" };
const FINISHES = {
  stop: "ended normally",
  length: "cut off at the token limit",
  tool_calls: "called a tool",
  content_filter: "cut off by the provider's filter",
  refusal: "refused",
  malformed_call: "its call could not be read",
};
const packedCalls = new Map(data.packed);

async function loadCalls(task) {
  if (!task.call_count) return NO_CALLS;
  if (live) {
    const response = await fetch(`calls?task=${encodeURIComponent(task.id)}`).catch(() => null);
    return response?.ok ? response.json() : NO_CALLS;
  }
  if (!packedCalls.has(task.key)) return NO_CALLS;
  const bytes = Uint8Array.from(atob(packedCalls.get(task.key)), (char) => char.charCodeAt(0));
  const log = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
  return { ...log, messages: { ...data.prompts, ...log.messages } };
}

// Gives each call the pictures that no earlier call of its attempt was sent.
function markNewPictures(log) {
  const seen = new Set();
  for (const call of log.calls) {
    const names = new Set(call.messages.flatMap((name) => log.messages[name].pictures));
    call.pictures = [...names].filter((name) => !seen.has(`${call.attempt} ${name}`));
    for (const name of names) seen.add(`${call.attempt} ${name}`);
  }
}

function picturesOf(names, log) {
  const pictures = names.map((name) => {
    if (!log.pictures[name]) return make("small", "", "This picture is not in the run folder.");
    const image = Object.assign(make("img"), { src: log.pictures[name], alt: "A picture that the model was sent" });
    image.onclick = () => image.classList.toggle("whole");
    return image;
  });
  return pictures.length ? make("div", "pictures", ...pictures) : null;
}

function messageOf(message, log, isLast) {
  const size = joined([counted(message.text.length, "character"), message.pictures.length && counted(message.pictures.length, "picture")]);
  const summary = [make("b", "", ROLES[message.role] ?? message.role), make("small", "", ` ${size} `), message.text.slice(0, 120)];
  const details = folded(summary, () => [make("pre", "", message.text), picturesOf(message.pictures, log)], "message");
  details.open = isLast;
  return details;
}

function replyOf(call) {
  const toolCalls = (call.tool_calls ?? []).map((tool) => tool.arguments?.code ?? `${tool.name}(${JSON.stringify(tool.arguments)})`);
  return [call.reply, ...toolCalls].filter(Boolean).join("\n");
}

// The parts that show one call. `isMain` means that its step already shows the reply.
function callOf(call, log, isMain) {
  const facts = joined([
    call.served_model ?? call.model,
    `${number(call.input_tokens ?? 0)} tokens in, ${number(call.output_tokens ?? 0)} out`,
    seconds(call.seconds ?? 0),
    FINISHES[call.finish_reason] ?? call.finish_reason,
  ]);
  const reply = replyOf(call) || "(empty)";
  const last = call.messages.length - 1;
  const seen = () => [
    ...call.messages.map((name, i) => messageOf(log.messages[name], log, i === last)),
    isMain && block("Reply as it came", reply),
    make("p", "foot", facts),
  ];
  return [
    call.pictures.length ? make("figure", "", make("figcaption", "", "Newly shown to the model"), picturesOf(call.pictures, log)) : null,
    folded(["What the model saw", make("small", "", ` ${counted(call.messages.length, "message")}`)], seen, "seen"),
    block("Reasoning", call.reasoning, "reasoning"),
    !isMain && block("Reply", reply),
  ];
}
