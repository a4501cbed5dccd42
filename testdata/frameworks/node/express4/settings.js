exports.prefix = process.env.API_PREFIX || "/api";
