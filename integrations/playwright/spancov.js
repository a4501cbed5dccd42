import { test as base, devices } from "@playwright/test";

/** Gives the user agent for the test that this worker runs. Between tests there is none. */
let tag;

/** Tags each context that a browser, or the API client, makes while a test runs. */
function tagContexts(maker) {
  const newContext = maker.newContext.bind(maker);
  maker.newContext = (options) =>
    newContext(tag ? { ...options, userAgent: tag(options?.userAgent) } : options);
}

export const test = base.extend({
  browser: async ({ browser }, use) => {
    tagContexts(browser);
    await use(browser);
  },
  playwright: async ({ playwright }, use) => {
    tagContexts(playwright.request);
    await use(playwright);
  },
  spancov: [
    async ({ userAgent }, use, { project, titlePath }) => {
      const id = (project.name ? [`[${project.name}]`, ...titlePath] : titlePath).join(" › ");
      const run = process.env.SPANCOV_RUN_ID;
      const words = [`test.id/${encodeURIComponent(id)}`];
      if (run) words.push(`test.run/${encodeURIComponent(run)}`);
      tag = (own) => [own ?? userAgent ?? devices["Desktop Chrome"].userAgent, ...words].join(" ");
      await use();
      tag = undefined;
    },
    { auto: true },
  ],
});
