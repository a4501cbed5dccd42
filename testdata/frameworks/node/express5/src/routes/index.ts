export * from "./books.js";
export { default as Members } from "./members";
