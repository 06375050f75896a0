%% A web service without the network: parses requests, routes them through middleware and keeps sessions in ETS.
-module(a_requests).
-export([run/0]).

-type connection() :: #{atom() => term()}.

-spec run() -> integer().
run() ->
    Sessions = ets:new(sessions, []),
    Steps = [fun parse/1, fun(Connection) -> identify(Connection, Sessions) end, fun route/1, fun render/1],
    Serve = fun(N, Sum) ->
        Start = #{raw => request(N), method => none, path => [], query => [], headers => #{}, visits => 0,
                  status => 404, body => #{}, response => []},
        #{response := Response} = lists:foldl(fun(Step, Connection) -> Step(Connection) end, Start, Steps),
        Sum + iolist_size(Response)
    end,
    lists:foldl(Serve, 0, lists:seq(1, 12000)).

-spec request(integer()) -> binary().
request(N) ->
    Number = integer_to_binary(N rem 500),
    Path = element(1 + N rem 3, {<<"/users/", Number/binary>>, <<"/search?q=hot+code&page=", Number/binary>>, <<"/x">>}),
    <<"GET ", Path/binary, " HTTP/1.1\r\nHost: shop.example\r\nAccept: application/json\r\nUser-Agent: bench\r\n"
      "Cookie: theme=dark; session=", Number/binary, "\r\n\r\n">>.

-spec parse(connection()) -> connection().
parse(#{raw := Raw} = Connection) ->
    [First | Lines] = binary:split(Raw, <<"\r\n">>, [global, trim]),
    [Method, Target, <<"HTTP/1.1">>] = binary:split(First, <<" ">>, [global]),
    #{path := Path} = Parts = uri_string:parse(Target),
    Headers = #{string:lowercase(Name) => Value || Line <- Lines, [Name, Value] <- [binary:split(Line, <<": ">>)]},
    Connection#{method := Method, path := binary:split(Path, <<"/">>, [global, trim_all]), headers := Headers,
                query := uri_string:dissect_query(maps:get(query, Parts, <<>>))}.

-spec identify(connection(), ets:table()) -> connection().
identify(#{headers := #{<<"cookie">> := Cookies}} = Connection, Sessions) ->
    [Session] = [Value || <<"session=", Value/binary>> <- binary:split(Cookies, <<"; ">>, [global])],
    Connection#{visits := ets:update_counter(Sessions, Session, 1, {Session, 0})}.

-spec route(connection()) -> connection().
route(#{method := <<"GET">>, path := [<<"users">>, Id], visits := Visits} = Connection) ->
    Connection#{status := 200, body := #{id => binary_to_integer(Id), visits => Visits, token => base64:encode(Id)}};
route(#{method := <<"GET">>, path := [<<"search">>], query := Query} = Connection) ->
    Words = string:lexemes(proplists:get_value(<<"q">>, Query), " "),
    Connection#{status := 200, body := #{hits => [#{word => Word, score => 1 / byte_size(Word)} || Word <- Words]}};
route(Connection) ->
    Connection.

-spec render(connection()) -> connection().
render(#{status := Status, body := Body} = Connection) ->
    Json = json:encode(Body),
    Connection#{response := [<<"HTTP/1.1 ">>, integer_to_binary(Status), <<"\r\ncontent-length: ">>,
                             integer_to_binary(iolist_size(Json)), <<"\r\n\r\n">>, Json]}.
