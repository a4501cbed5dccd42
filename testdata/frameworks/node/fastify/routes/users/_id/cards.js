export default async (user) => user.delete("/cards/:card", async () => "ok");
