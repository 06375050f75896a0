%% Native records: who may create, read and update them, the errors, and the module `records`.
-module(record_tests).
-export([main/1, id/1]).

-record #local{z = 1, a = [list], big = -(1 bsl 70), nil = [], name = atom}.
-record #empty{}.

main(_) ->
    {badrecord, {shapes, point}} = error_of(fun() -> #shapes:point{x = 1} end),
    load_shapes("#point{y = 0, x, tag = {origin}}"),
    creation(),
    access(),
    update(),
    matching(),
    reflection(),
    reloading(),
    io:format("records ok~n").

creation() ->
    #local{z = 1, a = [list], big = -(1 bsl 70), nil = [], name = atom} = ?MODULE:id(#local{}),
    [] = records:get_field_names(#empty{}),
    #shapes:point{x = 1, y = 0, tag = {origin}} = ?MODULE:id(#shapes:point{x = 1}),
    {novalue, {{shapes, point}, x}} = error_of(fun() -> #shapes:point{y = 1} end),
    {badfield, {{shapes, point}, w}} = error_of(fun() -> #shapes:point{w = 1} end),
    {badrecord, {shapes, secret}} = error_of(fun() -> #shapes:secret{} end),
    {badrecord, {shapes, unknown}} = error_of(fun() -> #shapes:unknown{} end).

access() ->
    {Point, Secret, Local} = samples(),
    {1, 1, 1, 7} = {Point#shapes:point.x, Point#_.x, Local#local.z, Secret#_.x},
    {badfield, {{shapes, point}, w}} = error_of(fun() -> Point#shapes:point.w end),
    {badrecord, Secret} = error_of(fun() -> Secret#shapes:secret.x end),
    {badrecord, Point} = error_of(fun() -> Point#local.z end),
    {badrecord, 1} = error_of(fun() -> (?MODULE:id(1))#_.x end),
    [Point, Secret] = [Term || Term <- [Point, Secret, Local, 1], Term#_.x > 0].

update() ->
    {Point, Secret, Local} = samples(),
    #shapes:point{x = 2, y = 3, tag = {origin}} = ?MODULE:id(Point#shapes:point{y = 3, x = 2}),
    1 = Point#shapes:point.x,
    [2, 2, 2] = [(Point#_{x = 2})#_.x, (Local#_{z = 2})#_.z, (Local#local{z = 2})#_.z],
    {badfield, {{shapes, point}, w}} = error_of(fun() -> Point#_{w = 1} end),
    {badrecord, Secret} = error_of(fun() -> Secret#_{x = 1} end),
    {badrecord, Secret} = error_of(fun() -> Secret#shapes:secret{x = 1} end),
    Namesake = records:create(other, local, [{z, 1}], #{is_exported => true}),
    {badrecord, Namesake} = error_of(fun() -> Namesake#local{z = 2} end).

matching() ->
    {Point, Secret, Local} = samples(),
    [{x, 1}, secret, {z, 1}, record, other] =
        [classify(Term) || Term <- ?MODULE:id([Point, Secret, Local, #empty{}, {}])].

classify(#shapes:secret{x = X}) -> {leaked, X};
classify(#_{x = X}) -> {x, X};
classify(#_{z = Z}) -> {z, Z};
classify(#shapes:secret{}) -> secret;
classify(#_{}) -> record;
classify(_) -> other.

reflection() ->
    {Point, Secret, _} = samples(),
    {shapes, point, [y, x, tag], true, false, 7} =
        {records:get_module(Point), records:get_name(Point), records:get_field_names(Point),
         records:is_exported(Point), records:is_exported(Secret), records:get(x, Secret)},
    {#{is_exported := true}, [{y, 0}, x, {tag, {origin}}]} = records:get_definition(shapes, point),
    Exported = #{is_exported => true},
    Point = records:create(shapes, point, [{y, 0}, {x, 1}, {tag, {origin}}], Exported),
    8 = records:get(x, records:update(Secret, shapes, secret, #{x => 8})),
    [Reason = error_of(fun() -> apply(records, Function, Arguments) end)
     || {Reason, Function, Arguments} <-
            [{badarg, get, [w, Point]}, {badarg, get, [x, 1]}, {badarg, get_name, [1]},
             {badarg, get_module, [1]}, {{badrecord, 1}, get_field_names, [1]},
             {{badrecord, 1}, is_exported, [1]},
             {badarg, get_definition, [shapes, unknown]}, {badarg, get_definition, [unknown, point]},
             {{badrecord, 1}, update, [1, shapes, point, #{}]},
             {{badrecord, secret}, update, [Point, shapes, secret, #{}]},
             {{badmap, []}, update, [Point, shapes, point, []]},
             {{badfield, {{shapes, point}, 1}}, update, [Point, shapes, point, #{1 => 1}]},
             {{badrecord, r}, create, [1, r, [], Exported]}, {{badmap, []}, create, [m, r, [], []]},
             {badarg, create, [m, r, [], #{}]}, {badarg, create, [m, r, [], Exported#{more => 1}]},
             {badarg, create, [m, r, [a], Exported]}, {badarg, create, [m, r, [{a, 1} | b], Exported]},
             {badarg, create, [m, r, [{a, 1}, {a, 2}], Exported]},
             {{badfield, {{m, r}, 1}}, create, [m, r, [{1, 1}], Exported]}]].

%% A record keeps the definition that it was made with.
reloading() ->
    {Old, _, _} = samples(),
    load_shapes("#point{x, z = 5}"),
    code:purge(shapes),
    timer:sleep(10),
    [[y, x, tag], [x, z]] = [records:get_field_names(Point) || Point <- [Old, #shapes:point{x = 1}]],
    #shapes:point{y = 4, tag = {origin}} = ?MODULE:id(Old#shapes:point{y = 4}).

samples() -> ?MODULE:id({#shapes:point{x = 1}, apply(?MODULE:id(shapes), secret, []), #local{}}).

load_shapes(Point) ->
    Source = ["-module(shapes).", "-export([secret/0]).", "-export_record([point]).",
              "-record " ++ Point ++ ".", "-record #secret{x = 7}.", "secret() -> #secret{}."],
    Forms = [element(2, erl_parse:parse_form(element(2, erl_scan:string(Text)))) || Text <- Source],
    {ok, shapes, Beam} = compile:forms(Forms),
    {module, shapes} = code:load_binary(shapes, "", Beam).

id(Term) -> Term.

error_of(Fun) -> try Fun() of Value -> {returned, Value} catch error:Reason -> Reason end.
