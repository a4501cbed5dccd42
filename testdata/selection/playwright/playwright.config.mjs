export default {
  workers: 1,
  projects: [{ name: "desktop" }, { name: "phone" }],
};
