-module(f_asn1).
-export([lines/0]).

-spec lines() -> [{string(), fun(() -> fun(() -> term()))}].
lines() ->
    [{"split BER of 3 records", fun() -> splitting(3, 100000) end},
     {"split BER of 50,000 records", fun() -> splitting(50000, 5) end},
     {"join BER of 3 records", fun() -> repeated(fun asn1rt_nif:encode_ber_tlv/1, records(3), 80000) end},
     {"join BER of 50,000 records", fun() -> repeated(fun asn1rt_nif:encode_ber_tlv/1, records(50000), 5) end},
     {"decode a certificate", fun certificate/0}].

-spec records(pos_integer()) -> {integer(), list()}.
records(Count) -> {16, [{16, [{2, <<N:32>>}, {12, <<"a name of some length">>}, {1, <<255>>}]} || N <- lists:seq(1, Count)]}.

-spec splitting(pos_integer(), pos_integer()) -> fun(() -> term()).
splitting(Count, Times) -> repeated(fun asn1rt_nif:decode_ber_tlv/1, asn1rt_nif:encode_ber_tlv(records(Count)), Times).

-spec certificate() -> fun(() -> term()).
certificate() ->
    #{cert := Certificate} = public_key:pkix_test_root_cert("root", [{key, {namedCurve, secp256r1}}]),
    repeated(fun(Bytes) -> element(1, public_key:der_decode('Certificate', Bytes)) end, Certificate, 10000).

-spec repeated(fun((term()) -> term()), term(), pos_integer()) -> fun(() -> term()).
repeated(Operation, Input, Times) -> fun() -> erlang:external_size(repeat(Operation, Input, Times)) end.

-spec repeat(fun((term()) -> term()), term(), pos_integer()) -> term().
repeat(Operation, Input, 1) -> Operation(Input);
repeat(Operation, Input, Times) ->
    Operation(Input),
    repeat(Operation, Input, Times - 1).
