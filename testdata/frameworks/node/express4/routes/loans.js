const { Router } = require("express");

module.exports = (function build() {
  const router = new Router();
  for (const action of ["renew", "return"]) {
    router.post(`/:id/${action}`, (request, response) => response.send(action));
  }
  return router;
})();
