npm install --silent --no-audit --no-fund
npx tsx test/routes.js
