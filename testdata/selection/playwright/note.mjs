import { appendFileSync } from "node:fs";

/** The body of a test, which notes that it ran. */
export const note = (name) => () => appendFileSync(process.env.RAN, `${name}\n`);
