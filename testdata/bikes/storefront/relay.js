const { appendFileSync } = require("node:fs");

function log(request, endpoint) {
  const test = request.get("X-Logged-Test");
  appendFileSync(process.env.HANDLER_LOG, `storefront ${endpoint}\t${test}\n`);
}

/** Answers a request with what another service answers. */
async function relay(request, response, method, url) {
  const headers = { "X-Logged-Test": request.get("X-Logged-Test") };
  const answer = await fetch(url, { method, headers });
  response.status(answer.status).send(await answer.text());
}

module.exports = { log, relay };
