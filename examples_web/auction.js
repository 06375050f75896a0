// A gen_server holds the state of a page. JavaScript calls it, and it calls JavaScript.
import { atom, Clause, tuple } from "../dist/js/browser/index.js";

const [form, name, amount, bid, status, news] = ["form", "name", "amount", "bid", "status", "news"].map(
  (id) => document.getElementById(id),
);

const announce = (text) => news.prepend(Object.assign(document.createElement("li"), { textContent: text }));

const source = fetch(new URL("auction.erl", import.meta.url)).then((response) => response.text());
const vm = await Clause.start({ strings: true, functions: { announce } });
await vm.load(await source);
await vm.call("auction", "start_link");

form.onsubmit = async (event) => {
  event.preventDefault();
  const [verdict, best] = await vm
    .server("auction")
    .call(tuple(atom("bid"), name.value, amount.valueAsNumber));
  status.value = verdict === atom("accepted") ? "Yours is the best bid." : `You must bid more than ${best}.`;
};
bid.disabled = false;
