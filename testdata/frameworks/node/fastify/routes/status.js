export const autoPrefix = "/system";

export default async (system) => system.get("/status", async () => "ok");
