%% Writes builtins/clause_linker/hot_functions.txt, from the calls that some typical work makes:
%%
%%     ./dev run --tier=counting tools/list_hot_functions.erl > builtins/clause_linker/hot_functions.txt
-module(list_hot_functions).
-behaviour(gen_server).
-export([main/1, init/1, handle_call/3, handle_cast/2]).

-type hot() :: {module(), atom(), arity()}.

-define(ROUNDS, 2000).
%% In instructions, of some thirty bytes each. Wasmtime compiles them all when it first sees a program.
-define(SIZE_ALWAYS, 2500).
-define(SIZE_WITH_COMPILER, 70000).
-define(WORDS_PER_LINE, 6).

-spec main([string()]) -> ok.
main([]) ->
    io:put_chars("# The functions of OTP that are compiled ahead of time; tools/list_hot_functions.erl writes this.\n"
                 "# Those after \"with MODULE\" count if the archive has that module.\n"),
    %% This file was compiled a moment ago, so the first list is kept to the modules that it is about.
    serve(),
    Always = hottest([gen, gen_server, io, group, user_drv, prim_tty], ?SIZE_ALWAYS),
    use_libraries(),
    read_lines(),
    [{ok, _, _} = compile:file(Source, [binary]) || Source <- filelib:wildcard("tests_native/programs/*.erl")],
    print(init, Always),
    print(compile, hottest(erlang:loaded() -- [?MODULE], ?SIZE_WITH_COMPILER) -- Always).

-spec serve() -> ok.
serve() ->
    {ok, Server} = gen_server:start_link(?MODULE, 0, []),
    repeat(fun(N) -> gen_server:cast(Server, N), N = gen_server:call(Server, get), io:put_chars("") end).

-spec use_libraries() -> ok.
use_libraries() ->
    repeat(fun(N) ->
        Numbers = [rand:uniform(1000) || _ <- lists:seq(1, 20)],
        Pairs = lists:zip(lists:sort(Numbers), lists:reverse(Numbers)),
        Text = lists:flatten(io_lib:format("~s ~w ~8.2f ~p~n", ["Text", N, N / 3, Pairs])),
        Binary = list_to_binary(Text),
        [string:lexemes(string:trim(string:lowercase(Form)), " ,") || Form <- [Text, Binary]],
        json:decode(iolist_to_binary(json:encode(#{text => Binary, numbers => Numbers}))),
        base64:decode(base64:encode(Binary)),
        gb_trees:to_list(gb_trees:from_orddict(orddict:from_list(lists:keysort(2, Pairs)))),
        queue:out(lists:foldl(fun queue:in/2, queue:new(), lists:usort(Numbers)))
    end).

-spec read_lines() -> ok.
read_lines() ->
    Read = fun(Modes) ->
        {ok, File} = file:open("docs/architecture.md", [read | Modes]),
        repeat(fun(_) ->
            file:read_line(File) =:= eof andalso file:position(File, bof),
            is_pid(File) andalso io:get_line(File, "")
        end),
        ok = file:close(File)
    end,
    lists:foreach(Read, [[], [binary, read_ahead], [raw, binary], [raw, binary, read_ahead]]).

-spec repeat(fun((pos_integer()) -> term())) -> ok.
repeat(Work) -> lists:foreach(Work, lists:seq(1, ?ROUNDS)).

%% A call of a function is taken to run the square root of its instructions.
-spec hottest([module()], pos_integer()) -> [hot()].
hottest(Modules, Room) ->
    Ranked = lists:sort([{-Calls / math:sqrt(Size), Size, {Module, Name, Arity}}
                         || Module <- Modules, {Name, Arity, Calls, Size} <- clause:call_counts(Module),
                            Calls >= ?ROUNDS div 10]),
    lists:sort(take(Ranked, Room)).

-spec take([{float(), pos_integer(), hot()}], integer()) -> [hot()].
take([{_, Size, Function} | Rest], Room) when Room > 0 -> [Function | take(Rest, Room - Size)];
take(_, _) -> [].

-spec print(module(), [hot()]) -> ok.
print(Condition, Functions) ->
    io:format("with ~s~n", [Condition]),
    Word = fun({_, Name, Arity}) -> io_lib:format(" ~ts/~b", [Name, Arity]) end,
    Groups = maps:groups_from_list(fun(Function) -> element(1, Function) end, Word, Functions),
    lists:foreach(fun({Module, Words}) -> print_lines(Module, Words) end, lists:sort(maps:to_list(Groups))).

-spec print_lines(module(), [iodata()]) -> ok.
print_lines(_, []) -> ok;
print_lines(Module, Words) ->
    {Line, Rest} = lists:split(min(?WORDS_PER_LINE, length(Words)), Words),
    io:format("~s~ts~n", [Module, Line]),
    print_lines(Module, Rest).

-spec init(integer()) -> {ok, integer()}.
init(State) -> {ok, State}.

-spec handle_call(get, gen_server:from(), integer()) -> {reply, integer(), integer()}.
handle_call(get, _, State) -> {reply, State, State}.

-spec handle_cast(integer(), integer()) -> {noreply, integer()}.
handle_cast(State, _) -> {noreply, State}.
