const express = require("express");
const { log } = require("./relay");

const app = express();
app.use("/api/bikes", require("./routes/bikes"));
app.use("/api/rentals", require("./routes/rentals"));

const requireStaff = (request, response, next) =>
  request.get("Authorization") ? next() : response.sendStatus(401);

app.get("/api/staff/takings", requireStaff, (request, response) => {
  log(request, "GET /api/staff/takings");
  response.json(0);
});

app.listen(process.env.STOREFRONT_PORT, "127.0.0.1");
