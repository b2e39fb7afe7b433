// Reads [module, name, arguments, namespace] rows as JSON, and prints what `decode` makes of each.
import { readFileSync } from "node:fs";

const outcomes = [];
for (const [module, ...call] of JSON.parse(readFileSync(0, "utf8"))) {
  const { decode, InvalidCall } = await import(`./${module}.js`);
  try {
    outcomes.push(decode(...call));
  } catch (error) {
    if (!(error instanceof InvalidCall)) throw error;
    outcomes.push(error.message);
  }
}
console.log(JSON.stringify(outcomes));
