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
 * Check first that the turn ended normally: a call that was cut off can look complete.
 *
 * @throws {InvalidCall}
 */
export function decode(name: string, args: unknown): Call {
  const tool = DECODERS.get(name);
  if (!tool) {
    throw new InvalidCall(`There is no tool named \`${name}\`. The tools are ${list(DECODERS.keys())}.`);
  }
  try {
    return { name: tool.name, arguments: checkedArguments(tool, readArguments(args)) } as Call;
  } catch (error) {
    if (!(error instanceof Violation)) throw error;
    throw new InvalidCall(`Invalid arguments for \`${name}\`: ${error.message}.`);
  }
}

// `as const` data, made assignable to an SDK's types. Those are mutable, and Google's have
// enums, which no string literal fits, for upper-case values such as a schema's "OBJECT".
type Sendable<T> = T extends Uppercase<string> | { type: Uppercase<string> }
  ? any
  : { -readonly [Key in keyof T]: Sendable<T[Key]> };

type Json = any;
type Path = (string | number)[];

/** What decoding one tool takes. Rows refer to each other by index, and the first is the root. */
interface Decoder {
  name: string;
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

class Violation extends Error {
  constructor(path: Path, message: string) {
    super(`${subject(path)} ${message}`);
  }
}

function checkedArguments(tool: Decoder, sent: Json): Json {
  const decoded = decodeValue(tool, tool.codecs.length ? 0 : null, sent, []);
  checkPlaces(tool, tool.places[0]!, decoded, []);
  const validate = validator(tool, 0);
  if (validate(decoded)) return decoded;
  const violation = explain(validate.errors!);
  const withNulls = restoreNulls(tool, tool.places[0]!, decoded, sent, false);
  if (validate(withNulls)) return withNulls;
  throw violation;
}

// Reading JSON

function readArguments(args: unknown): Json {
  const text = typeof args === "string" ? args : JSON.stringify(args ?? null);
  const value = readJson(text.trim() ? text : "null", []) ?? {};
  if (!isObject(value)) throw new Violation([], `must be a JSON object, not of type ${typeOf(value)}`);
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
  const meant = alike.length === 1 ? alike[0] : alike.find(({ sent }) => validator(tool, sent)(value));
  if (meant) return decodeValue(tool, meant.codec, value, path);
  // The model strayed from what it was sent, which may still be right by the source.
  for (const { codec, source } of alike) {
    try {
      const decoded = decodeValue(tool, codec, value, path);
      if (validator(tool, source)(decoded)) return decoded;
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
  const found = contents.members.find(([name]) => name === key) ?? contents.patterns.find(([p]) => regExp(p).test(key));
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

// Validation

const regExp = Object.assign((pattern: string) => PATTERNS.get(pattern)!, { code: "" });
const ajv = new Ajv2020({
  strict: false, meta: false, validateSchema: false, ownProperties: true, code: { regExp },
  formats: Object.fromEntries(FORMATS.map(([name, pattern]) => [name, new RegExp(`^(?:${pattern})$`, "u")])),
});

// Ajv's own versions divide in binary, and throw on an object that has a key named `valueOf`.
const KEYWORDS: [keyword: string, message: string, test: (wanted: Json, value: Json) => boolean][] = [
  ["const", "must be {}", (wanted, value) => canonical(wanted) === canonical(value)],
  ["enum", "must be one of {}", (listed, value) => listed.map(canonical).includes(canonical(value))],
  ["multipleOf", "must be a multiple of {}", (step, n) => typeof n !== "number" || scaled(n) % scaled(step) === 0n],
  ["uniqueItems", "must not repeat an item", (wanted, items) =>
    !wanted || !Array.isArray(items) || new Set(items.map(canonical)).size === items.length],
];
for (const [keyword, wording, validate] of KEYWORDS) {
  const message = ({ schema }: Json) => wording.replace("{}", () => JSON.stringify(schema));
  ajv.removeKeyword(keyword).addKeyword({ keyword, validate, errors: false, error: { message }, before: "not" });
}

/** Compile one of a tool's schemas on first use. Ajv keeps the result. */
function validator(tool: Decoder, index: number): { (value: Json): boolean; errors?: ErrorObject[] | null } {
  const id = once(ajv, tool, () => {
    const id = `tool${Object.keys(ajv.schemas).length}`;
    ajv.addSchema({ $defs: { ...tool.schemas } }, id);
    return id;
  });
  return ajv.getSchema(`${id}#/$defs/${index}`) as Json;
}

/** Word the deepest of Ajv's errors. Several at one path are the branches of a union. */
function explain(errors: ErrorObject[]): Violation {
  const depth = (error: ErrorObject) => error.instancePath.split("/").length;
  const { instancePath } = errors.reduce((deepest, error) => (depth(error) > depth(deepest) ? error : deepest));
  const here = errors.filter((error) => error.instancePath === instancePath);
  const causes = here.filter(({ keyword }) => !["anyOf", "oneOf", "if"].includes(keyword));
  const messages = new Set((causes.length ? causes : here).map(({ message }) => message));
  const steps = instancePath.split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  return new Violation(steps, [...messages].slice(0, 5).join(", or "));
}

// Values

const results = new WeakMap<object, Map<object, Json>>();

/** Do `work` once for this very object. Without it, each level of a recursive union multiplies the work. */
function once(owner: object, value: Json, work: () => Json): Json {
  if (typeof value !== "object" || value === null) return work();
  const known = results.get(value) ?? new Map<object, Json>();
  results.set(value, known);
  if (!known.has(owner)) known.set(owner, work());
  return known.get(owner);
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

/** Write a value so that equal values give equal text, whatever the order of their keys. */
function canonical(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

/** Multiply a number's decimal digits by 10^400, which makes any of them an exact integer. */
function scaled(value: number): bigint {
  const [, whole, fraction, power] = /(-?\d)\.?(\d*)e(.+)/.exec(value.toExponential())!;
  return BigInt(whole! + fraction!) * 10n ** BigInt(400 + Number(power) - fraction!.length);
}

function subject(path: Path): string {
  return path.length ? `\`${path.join(".")}\`` : "the arguments";
}

function list(names: Iterable<string>): string {
  const quoted = [...names].map((name) => `\`${name}\``);
  return quoted.slice(0, 20).join(", ") + (quoted.length > 20 ? " and more" : "") || "none";
}
