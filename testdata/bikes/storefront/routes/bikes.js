const router = require("express").Router();
const { log, relay } = require("../relay");

const fleet = `http://127.0.0.1:${process.env.FLEET_PORT}`;

router.get("/", (request, response) => {
  log(request, "GET /api/bikes");
  return relay(request, response, "GET", `${fleet}/bikes`);
});

router.get("/:id", (request, response) => {
  log(request, "GET /api/bikes/{id}");
  return relay(request, response, "GET", `${fleet}/bikes/${request.params.id}`);
});

module.exports = router;
