/** A call that cannot be carried out. Its message is written for the model, to try again. */
export class InvalidCall extends Error {
  override name = "InvalidCall";
}

/** A checked call. Testing its `name` narrows the type of its `arguments`. */
export type Call = {
  [Name in keyof ToolArguments]: { name: Name; arguments: ToolArguments[Name] };
}[keyof ToolArguments];

/**
 * Turn a model's call into checked arguments. `args` is an object or its JSON text.
 * `namespace` is the call's field of that name in OpenAI's Responses API.
 * Check first that the turn ended normally: a call that was cut off can look complete.
 *
 * @throws {InvalidCall}
 */
export function decode(name: string, args: unknown, namespace?: string | null): Call {
  if (namespace) name = `${namespace}.${name}`;
  const tool = DECODERS.find(({ calledAs }) => calledAs.includes(name));
  if (!tool) {
    const names = list(DECODERS.map(({ calledAs }) => calledAs[0]!));
    throw new InvalidCall(`There is no tool named \`${name}\`. The tools are ${names}.`);
  }
  try {
    return { name: tool.name, arguments: checkedArguments(tool, readArguments(args)) } as Call;
  } catch (error) {
    if (error instanceof RangeError) throw new InvalidCall(`The arguments for \`${name}\` are too large to check.`);
    if (error instanceof Violation) throw new InvalidCall(`Invalid arguments for \`${name}\`: ${error}.`);
    throw error;
  } finally {
    remembered.clear();
  }
}

// `as const` data, made assignable to an SDK's types. Those are mutable, and Google's have
// enums, which no string literal fits, for upper-case values such as a schema's "OBJECT".
type Sendable<T> = T extends Uppercase<string> | { type: Uppercase<string> }
  ? any
  : { -readonly [Key in keyof T]: Sendable<T[Key]> };

type Json = any;
type Key = string | number;
type Path = Key[];

/** What decoding one tool takes. Rows refer to each other by index, and the first is the root. */
interface Decoder {
  name: string;
  calledAs: string[];
  schemas: Json[];
  places: Place[];
  codecs: Codec[];
}

/** One position in the arguments. With no `contents`, any object or array passes unread. */
interface Place {
  contents?: { members: [string, number][]; patterns: [string, number][]; other?: number; items: number[] };
  integer?: true;
  defaultsToNull?: true;
  testsPresence?: true;
}

/** How a value that the model sent maps back to the source schema. A null codec changes nothing. */
type Codec =
  | { kind: "json" | "drop-nulls" }
  | { kind: "items" | "wrapped" | "pairs"; inner: number | null }
  | { kind: "members"; members: Member[]; rest?: Member }
  | { kind: "union"; branches: Branch[] };
type Member = { name: string; sentAs: string; codec: number | null; nullIsAbsent: boolean };
type Branch = { types: string[]; sent: number; source: number; codec: number | null };

/** What is wrong at one path. Several messages are the alternatives of a union. */
class Violation {
  readonly path: Path;
  readonly messages: string[];

  constructor(path: Path, ...messages: string[]) {
    this.path = path;
    this.messages = messages;
  }

  toString(): string {
    const steps = this.path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
    return `${steps ? `\`${steps.replace(/^\./, "")}\`` : "the arguments"} ${this.messages.join(", or ")}`;
  }
}

function checkedArguments(tool: Decoder, sent: Json): Json {
  const decoded = decodeValue(tool, tool.codecs.length ? 0 : null, sent, []);
  checkPlaces(tool, tool.places[0]!, decoded, []);
  if (fits(tool, tool.schemas[0], decoded)) return decoded;
  const withNulls = restoreNulls(tool, tool.places[0]!, decoded, sent, false);
  if (fits(tool, tool.schemas[0], withNulls)) return withNulls;
  throw judge(tool, tool.schemas[0], decoded);
}

// Reading JSON

function readArguments(args: unknown): Json {
  const text = typeof args === "string" ? args : JSON.stringify(args ?? null, onlyFinite);
  const value = readJson(text.trim() ? text : "null", []) ?? {};
  if (!isObject(value)) throw new Violation([], `must be a JSON object, not of type ${typeOf(value)}`);
  return value;
}

/** Stop `JSON.stringify` from writing an infinite number as null, which may mean "left out". */
function onlyFinite(key: string, value: Json): Json {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Violation([key], "must be a finite number");
  return value;
}

/** Parse JSON, and refuse what `JSON.parse` would change silently: a repeated key, a rounded integer. */
function readJson(text: string, path: Path): Json {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Violation(path, `must be one complete JSON value (${(error as Error).message})`);
  }
  const open: Set<string>[] = [];
  for (const [token, string, colon] of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[[\]{}]|-?\d[\d.eE+-]*/g)) {
    if (token === "{" || token === "[") {
      if (open.push(new Set()) > MAX_DEPTH) throw new Violation(path, `must nest at most ${MAX_DEPTH} levels deep`);
    } else if (token === "}" || token === "]") {
      open.pop();
    } else if (string) {
      const content: string = JSON.parse(string);
      if (/\p{Surrogate}/u.test(content)) throw new Violation(path, "must not have half of a surrogate pair");
      if (colon && open.at(-1)!.has(content)) throw new Violation(path, `must not have the key \`${content}\` twice`);
      if (colon) open.at(-1)!.add(content);
    } else if (!Number.isFinite(+token) || (/^-?\d{16,}$/.test(token) && BigInt(token) !== BigInt(+token))) {
      throw new Violation(path, `must not have the number ${token}, which is too large to keep exactly`);
    }
  }
  return value;
}

// Codecs. Each passes on what lacks the form it expects: the source schema has the last word.

function decodeValue(tool: Decoder, index: number | null, value: Json, path: Path): Json {
  if (index === null) return value;
  const codec = tool.codecs[index]!;
  switch (codec.kind) {
    case "json":
      return typeof value === "string" ? readJson(value, path) : value;
    case "drop-nulls":
      return withoutNulls(value);
    case "items":
      return Array.isArray(value) ? value.map((item, i) => decodeValue(tool, codec.inner, item, [...path, i])) : value;
    case "wrapped":
      return decodeValue(tool, codec.inner, hasExactly(value, "value") ? value.value : value, path);
    case "pairs":
      return Array.isArray(value) ? decodePairs(tool, codec.inner, value, path) : value;
    case "members":
      return isObject(value) ? decodeMembers(tool, codec.members, codec.rest, value, path) : value;
    case "union":
      // Only containers recur, and equal strings at two paths must not share one parsed value.
      if (typeof value !== "object") return decodeUnion(tool, codec.branches, value, path);
      return once(codec, value, () => decodeUnion(tool, codec.branches, value, path));
  }
}

function decodePairs(tool: Decoder, inner: number | null, pairs: Json[], path: Path): Json {
  return objectOf(path, pairs.map((pair, i) => {
    if (!hasExactly(pair, "key", "value") || typeof pair.key !== "string") {
      throw new Violation([...path, i], "must have a string `key` and a `value`");
    }
    return [pair.key, decodeValue(tool, inner, pair.value, [...path, pair.key])];
  }));
}

function decodeMembers(tool: Decoder, members: Member[], rest: Member | undefined, sent: Json, path: Path): Json {
  const entries: [string, Json][] = [];
  for (const [key, value] of Object.entries(sent)) {
    const member = members.find(({ sentAs }) => sentAs === key);
    if (member) {
      if (value === null && member.nullIsAbsent) continue;
      entries.push([member.name, decodeValue(tool, member.codec, value, [...path, key])]);
    } else if (key === rest?.sentAs) {
      const others = decodeValue(tool, rest.codec, value, [...path, key]) ?? {};
      if (!isObject(others)) throw new Violation([...path, key], "must be a list of key/value pairs");
      for (const entry of Object.entries(others)) entries.push(entry);
    } else {
      const renamed = members.find(({ name, sentAs }) => name === key && Object.hasOwn(sent, sentAs));
      if (renamed) throw new Violation([...path, key], `repeats \`${renamed.sentAs}\`; leave it out`);
      entries.push([key, value]);
    }
  }
  return objectOf(path, entries);
}

function decodeUnion(tool: Decoder, branches: Branch[], value: Json, path: Path): Json {
  const alike = branches.filter(({ types }) => types.includes(typeOf(value)));
  const meant = alike.length === 1 ? alike[0] : alike.find(({ sent }) => fits(tool, tool.schemas[sent], value));
  if (meant) return decodeValue(tool, meant.codec, value, path);
  // The model strayed from what it was sent, which may still be right by the source.
  for (const { codec, source } of alike) {
    try {
      const decoded = decodeValue(tool, codec, value, path);
      if (fits(tool, tool.schemas[source], decoded)) return decoded;
    } catch (error) {
      if (!(error instanceof Violation)) throw error;
    }
  }
  return value;
}

function withoutNulls(value: Json): Json {
  if (!isObject(value)) return Array.isArray(value) ? value.map(withoutNulls) : value;
  const present = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(present.map(([key, member]) => [key, withoutNulls(member)]));
}

// Places

function memberPlace(tool: Decoder, { contents }: Place, key: string): Place | undefined {
  if (!contents) return {};
  const found = contents.members.find(([name]) => name === key) ?? contents.patterns.find(([p]) => matches(p, key));
  const index = found ? found[1] : contents.other;
  return index === undefined ? undefined : tool.places[index];
}

function itemPlace(tool: Decoder, { contents }: Place, index: number): Place {
  return contents ? tool.places[contents.items[index] ?? contents.items.at(-1)!]! : {};
}

/** Refuse undeclared keys, so that `dryRun` cannot pass for `dry_run`, and integers that may be rounded. */
function checkPlaces(tool: Decoder, place: Place, value: Json, path: Path): void {
  if (place.integer && Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw new Violation(path, `must have a magnitude of at most ${Number.MAX_SAFE_INTEGER}`);
  }
  if (Array.isArray(value)) {
    value.forEach((item, i) => checkPlaces(tool, itemPlace(tool, place, i), item, [...path, i]));
  } else if (isObject(value) && place.contents) {
    for (const [key, member] of Object.entries(value)) {
      const inner = memberPlace(tool, place, key);
      if (!inner) {
        throw new Violation([...path, key], `is not a known key (known: ${list(place.contents.members.map(([name]) => name))})`);
      }
      checkPlaces(tool, inner, member, [...path, key]);
    }
  }
}

/** Put back the nulls that a codec dropped as defaults, where a key's mere presence `matters`. */
function restoreNulls(tool: Decoder, place: Place, decoded: Json, sent: Json, matters: boolean): Json {
  matters ||= place.testsPresence === true;
  if (Array.isArray(decoded) && Array.isArray(sent)) {
    return decoded.map((item, i) => restoreNulls(tool, itemPlace(tool, place, i), item, sent[i], matters));
  }
  if (!isObject(decoded) || !isObject(sent)) return decoded;
  const restored = new Map(Object.entries(decoded));
  for (const [key, value] of Object.entries(sent)) {
    const inner = memberPlace(tool, place, key) ?? {};
    if (restored.has(key)) restored.set(key, restoreNulls(tool, inner, decoded[key], value, matters));
    else if (matters && value === null && inner.defaultsToNull) restored.set(key, null);
  }
  return Object.fromEntries(restored);
}

// Values

const remembered = new Map<object, Map<Json, Json>>();

/** Do `work` once in a call for this very value. Without it, each level of a recursive union multiplies the work. */
function once<Result>(owner: object, value: Json, work: () => Result): Result {
  const results = remembered.get(owner) ?? new Map<Json, Json>();
  remembered.set(owner, results);
  if (!results.has(value)) results.set(value, work());
  return results.get(value);
}

function typeOf(value: Json): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}

function isObject(value: Json): boolean {
  return typeOf(value) === "object";
}

function hasExactly(value: Json, ...keys: string[]): boolean {
  return isObject(value) && Object.keys(value).length === keys.length && keys.every((key) => Object.hasOwn(value, key));
}

function objectOf(path: Path, entries: [string, Json][]): Json {
  const members = new Map<string, Json>();
  for (const [key, value] of entries) {
    if (members.has(key)) throw new Violation(path, `must not have the key \`${key}\` twice`);
    members.set(key, value);
  }
  return Object.fromEntries(members);
}

function list(names: string[]): string {
  const quoted = names.map((name) => `\`${name}\``);
  return quoted.slice(0, 20).join(", ") + (quoted.length > 20 ? " and more" : "") || "none";
}
