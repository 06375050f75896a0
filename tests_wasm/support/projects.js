// Projects as people lay them out, for the tests of running and building them.

export const below = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, contents]) => [`${folder}/${name}`, contents]));

export const module = (name, body) =>
  `-module(${name}).\n-compile([export_all, nowarn_export_all]).\n${body}\n`;

export const description = (name, keys = "") => `{application, ${name}, [${keys}]}.\n`;

/** A parse transform that puts the integer `value` wherever the atom `stamp` is. */
export const stamper = (value) =>
  module(
    "stamper",
    `parse_transform(Forms, _) -> stamp(Forms).
     stamp({atom, Anno, stamp}) -> {integer, Anno, ${value}};
     stamp(Tuple) when is_tuple(Tuple) -> list_to_tuple(stamp(tuple_to_list(Tuple)));
     stamp(List) when is_list(List) -> lists:map(fun stamp/1, List);
     stamp(Other) -> Other.`,
  );

/** An application with a supervisor, settings, priv/, a header, a behaviour and a dependency with a parse transform. */
export const SHOP = {
  "rebar.config": "{erl_opts, [{d, 'CURRENCY', eur}]}.\n{deps, [money]}.\n",
  "config/sys.config": '[{shop, [{owner, "Zoë"}]}].\n',
  "priv/signs/door.txt": "open",
  "include/shop.hrl": "-define(TAX, 20).\n",
  "src/shop.app.src": description(
    "shop",
    '{vsn, git}, {mod, {shop, []}}, {applications, [kernel, stdlib, money]}, {env, [{owner, "nobody"}]}',
  ),
  "src/shop.erl": module(
    "shop",
    `-behaviour(priced).
     -compile({parse_transform, stamper}).
     -include_lib("shop/include/shop.hrl").
     -include_lib("money/include/money.hrl").
     start(_, _) -> supervisor:start_link({local, shop}, shop, []).
     init([]) -> {ok, {#{}, []}}.
     stop(_) -> ok.
     price() -> money:cents(?TAX) + ?ROUNDING.
     file() -> ?FILE.
     main(Arguments) ->
         true = is_pid(whereis(shop)),
         io:setopts([{encoding, unicode}]),
         {ok, Owner} = application:get_env(shop, owner),
         {ok, Sign} = file:read_file(filename:join(code:priv_dir(shop), "signs/door.txt")),
         io:format("~ts ~s ~w ~w ~w ~p~n", [Owner, Sign, price(), ?CURRENCY, stamp, Arguments]).`,
  ),
  "src/kinds/priced.erl": "-module(priced).\n-callback price() -> integer().\n",
  ...below("_build/default/lib/money", {
    "include/money.hrl": "-define(ROUNDING, 5).\n",
    "src/money.app.src": description("money"),
    "src/money.erl": module("money", "cents(N) -> N * 100."),
    "src/stamper.erl": stamper(7),
  }),
};

export const shopOutput = (...args) => `Zoë open 2005 eur 7 ${JSON.stringify(args)}\n`;
