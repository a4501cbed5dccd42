export default {
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 60_000 },
  reporter: [["list"], ["junit", { outputFile: "results.xml" }]],
  projects: [{ name: "desktop" }, { name: "tablet", use: { userAgent: "Tablet/1" } }],
  use: {
    baseURL: process.env.SHOP_URL ?? "http://127.0.0.1:8080",
    launchOptions: { executablePath: process.env.CHROMIUM },
  },
};
