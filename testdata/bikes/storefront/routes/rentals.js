const router = require("express").Router();
const { log, relay } = require("../relay");

const rentals = `http://127.0.0.1:${process.env.RENTALS_PORT}/v1/rentals`;

router
  .route("/:bike")
  .post((request, response) => {
    log(request, "POST /api/rentals/{bike}");
    return relay(request, response, "POST", `${rentals}/${request.params.bike}`);
  })
  .delete((request, response) => {
    log(request, "DELETE /api/rentals/{bike}");
    return relay(request, response, "DELETE", `${rentals}/${request.params.bike}`);
  });

module.exports = router;
