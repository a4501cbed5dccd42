npm install --silent --no-audit --no-fund
node test/routes.js
