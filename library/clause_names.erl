%% Answers inet's native look-ups, for which OTP has the program inet_gethost.
-module(clause_names).
-export([resolve/2]).

%% A host that has a resolver replaces these.
-export([system_by_name/2, system_by_address/1]).

-include_lib("kernel/include/inet.hrl").

%% The numbers in inet_gethost_native's requests.
-define(BY_NAME, 1).
-define(BY_ADDRESS, 2).
-define(IPV4, 1).
-define(IPV6, 2).

%% As inet_gethost_native's server allows a look-up, in milliseconds.
-define(TIMEOUT, 8000).

-type answer() :: {ok, #hostent{}} | {error, term()}.

-spec resolve(term(), term()) -> answer() | ok.
resolve({?BY_NAME, Protocol, _}, Name) ->
    ask_system(fun() -> ?MODULE:system_by_name(list_to_binary(Name), family(Protocol)) end);
resolve({?BY_ADDRESS, _, Address}, _) ->
    ask_system(fun() -> ?MODULE:system_by_address(Address) end);
resolve(_Control, _) ->
    ok.

-spec family(?IPV4 | ?IPV6) -> inet | inet6.
family(?IPV4) -> inet;
family(?IPV6) -> inet6.

-spec ask_system(fun(() -> answer())) -> answer().
ask_system(Ask) ->
    {Asker, Monitor} = spawn_monitor(fun() -> exit(try Ask() catch error:badarg -> {error, formerr} end) end),
    receive
        {'DOWN', Monitor, process, _, {_, _} = Answer} -> Answer;
        {'DOWN', Monitor, process, _, Reason} -> {error, Reason}
    after ?TIMEOUT ->
        exit(Asker, kill),
        demonitor(Monitor, [flush]),
        {error, timeout}
    end.

-spec system_by_name(binary(), inet | inet6) -> answer().
system_by_name(Name, Family) ->
    local_by_name(binary_to_list(Name), Family).

-spec system_by_address(binary()) -> answer().
system_by_address(<<A, B, C, D>>) ->
    local_by_address({A, B, C, D}, inet);
system_by_address(Bytes) ->
    local_by_address(list_to_tuple([Part || <<Part:16>> <= Bytes]), inet6).

-spec local_by_name(string(), inet | inet6) -> answer().
local_by_name(Name, Family) ->
    #hostent{h_name = Localhost} = Loopback = loopback(Family),
    or_else(inet_hosts:gethostbyname(Name, Family), Name =:= Localhost, Loopback).

-spec local_by_address(inet:ip_address(), inet | inet6) -> answer().
local_by_address(Address, Family) ->
    #hostent{h_addr_list = Addresses} = Loopback = loopback(Family),
    or_else(inet_hosts:gethostbyaddr(Address), Addresses =:= [Address], Loopback).

-spec or_else(answer(), boolean(), #hostent{}) -> answer().
or_else({ok, _} = Found, _IsLoopback, _Loopback) -> Found;
or_else({error, _}, true, Loopback) -> {ok, Loopback};
or_else({error, _}, false, _Loopback) -> {error, notfound}.

-spec loopback(inet | inet6) -> #hostent{}.
loopback(inet) ->
    #hostent{h_name = "localhost", h_addrtype = inet, h_length = 4, h_addr_list = [{127, 0, 0, 1}]};
loopback(inet6) ->
    #hostent{h_name = "localhost", h_addrtype = inet6, h_length = 16, h_addr_list = [{0, 0, 0, 0, 0, 0, 0, 1}]}.
