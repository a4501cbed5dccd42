// The whole front end: `?view=NAME` picks one of `views`, and `customer` says whose cart it is.
const query = new URLSearchParams(location.search);
const customer = query.get("customer") ?? "guest";
const cart = `carts/${encodeURIComponent(customer)}`;
const main = document.querySelector("main");

const views = {
  async products() {
    const name = input("name");
    const search = new URLSearchParams({ name: query.get("name") ?? "" });
    const products = await api("GET", `catalog/products?${search}`);
    const categories = await api("GET", "catalog/categories");
    return [
      text("categories", categories.join(", ")),
      name,
      button("search", async () => query.set("name", name.value)),
      list("products", products, ({ name, sku }) => [link(name, { view: "product", sku })]),
    ];
  },

  async product() {
    const sku = query.get("sku");
    const path = `catalog/products/${sku}`;
    const product = await api("GET", path);
    const availability = await api("GET", `${path}/availability`);
    return [
      text("title", product.name),
      text("availability", availability.text),
      button("add", () => api("POST", `${cart}/lines?sku=${sku}`)),
      link("Reviews", { view: "reviews", sku }),
    ];
  },

  async reviews() {
    const path = `catalog/products/${query.get("sku")}/reviews`;
    const review = input("review");
    return [
      list("reviews", await api("GET", path), ({ author, text }) => [`${author}: ${text}`]),
      review,
      button("post", () => api("POST", path, { author: customer, text: review.value })),
    ];
  },

  async cart() {
    const { lines, total } = await api("GET", cart);
    const remove = (sku) => button(`remove-${sku}`, () => api("DELETE", `${cart}/lines/${sku}`));
    return [
      list("lines", lines, ({ name, sku }) => [element("span", {}, name), remove(sku)]),
      text("total", total),
      link("Check out", { view: "checkout" }),
    ];
  },

  async checkout() {
    const card = input("card");
    const methods = await api("GET", "payments/methods");
    const pay = async () => {
      const order = await api("POST", "orders", { customer, card: card.value });
      say(`Your order is ${order.status}`);
    };
    return [text("methods", methods.join(", ")), card, button("pay", pay)];
  },

  async orders() {
    const orders = await api("GET", `orders?${new URLSearchParams({ customer })}`);
    const row = ({ id, status }) => [
      element("span", {}, status),
      button("cancel", () => api("POST", `orders/${id}/cancel`)),
      element("a", { href: `orders/${id}/invoice` }, "Invoice"),
    ];
    return [list("orders", orders, row)];
  },

  async warehouse() {
    const [sku, count] = [input("sku"), input("count")];
    const restock = () => api("PUT", `stock/items/${sku.value}?count=${count.value}`);
    return [sku, count, button("restock", restock)];
  },
};

async function api(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body) });
  const reply = JSON.parse((await response.text()) || "{}");
  if (!response.ok) throw new Error(reply.message ?? response.statusText);
  return reply;
}

/** Does what the customer asked for, and draws the view again. */
async function update(action) {
  main.ariaBusy = "true";
  say("");
  try {
    await action?.();
    main.replaceChildren(...(await views[query.get("view") ?? "products"]()));
  } catch (error) {
    say(error.message);
  }
  main.ariaBusy = "false";
}

function say(message) {
  document.querySelector("#message").textContent = message;
}

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function text(id, content) {
  return element("p", { id }, content);
}

function input(id) {
  return element("input", { id, placeholder: id, ariaLabel: id });
}

function button(id, action) {
  return element("button", { id, onclick: () => update(action) }, id);
}

function link(label, parameters) {
  return element("a", { href: `?${new URLSearchParams({ customer, ...parameters })}` }, label);
}

function list(id, items, draw) {
  return element("ul", { id }, ...items.map((item) => element("li", {}, ...draw(item))));
}

for (const view of ["products", "cart", "orders", "warehouse"]) {
  document.querySelector("nav").append(link(view, { view }), " ");
}
document.querySelector("nav").append(element("a", { href: "login" }, "log in"));
await update();
