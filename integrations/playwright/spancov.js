import { test as base, devices } from "@playwright/test";

export const test = base.extend({
  userAgent: async ({ userAgent }, use, { titlePath }) => {
    const words = [userAgent ?? devices["Desktop Chrome"].userAgent];
    words.push(`test.id/${encodeURIComponent(titlePath.join(" › "))}`);
    const run = process.env.SPANCOV_RUN_ID;
    if (run) words.push(`test.run/${encodeURIComponent(run)}`);
    await use(words.join(" "));
  },
});
