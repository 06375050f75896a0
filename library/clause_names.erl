%% Answers inet's native look-ups without the network: from the hosts file, and for localhost.
-module(clause_names).
-export([resolve/2]).

-include_lib("kernel/include/inet.hrl").

%% The numbers in inet_gethost_native's requests.
-define(BY_NAME, 1).
-define(BY_ADDRESS, 2).
-define(IPV4, 1).
-define(IPV6, 2).

-spec resolve(term(), term()) -> {ok, #hostent{}} | {error, notfound} | ok.
resolve({?BY_NAME, Protocol, _}, Name) ->
    #hostent{h_name = Localhost, h_addrtype = Family} = Loopback = loopback(Protocol),
    or_else(inet_hosts:gethostbyname(Name, Family), Name =:= Localhost, Loopback);
resolve({?BY_ADDRESS, Protocol, _}, Address) ->
    #hostent{h_addr_list = Addresses} = Loopback = loopback(Protocol),
    or_else(inet_hosts:gethostbyaddr(Address), Addresses =:= [Address], Loopback);
resolve(_Control, _) ->
    ok.

-spec or_else({ok, #hostent{}} | {error, term()}, boolean(), #hostent{}) -> {ok, #hostent{}} | {error, notfound}.
or_else({ok, _} = Found, _IsLoopback, _Loopback) -> Found;
or_else({error, _}, true, Loopback) -> {ok, Loopback};
or_else({error, _}, false, _Loopback) -> {error, notfound}.

-spec loopback(?IPV4 | ?IPV6) -> #hostent{}.
loopback(?IPV4) ->
    #hostent{h_name = "localhost", h_addrtype = inet, h_length = 4, h_addr_list = [{127, 0, 0, 1}]};
loopback(?IPV6) ->
    #hostent{h_name = "localhost", h_addrtype = inet6, h_length = 16, h_addr_list = [{0, 0, 0, 0, 0, 0, 0, 1}]}.
