-module(f_public_key).
-export([lines/0]).

-spec lines() -> [{string(), fun(() -> fun(() -> term()))}].
lines() ->
    [{"RSA-2048, sign and verify", fun() -> signing(rsa, sha256, crypto:generate_key(rsa, {2048, 65537}), 64, 40) end},
     {"ECDSA on P-256, sign and verify", fun() -> signing(ecdsa, sha256, on_curve(ecdh, secp256r1), 64, 300) end},
     {"ECDSA on P-256, sign and verify 1 MB", fun() -> signing(ecdsa, sha256, on_curve(ecdh, secp256r1), 1 bsl 20, 30) end},
     {"Ed25519, sign and verify", fun() -> signing(eddsa, none, on_curve(eddsa, ed25519), 64, 300) end},
     {"Ed25519, sign and verify 1 MB", fun() -> signing(eddsa, none, on_curve(eddsa, ed25519), 1 bsl 20, 12) end},
     {"ML-DSA-65, sign and verify", fun() -> signing(mldsa65, none, crypto:generate_key(mldsa65, []), 64, 60) end},
     {"X25519, agree", fun() -> agreeing(ecdh, x25519, 400) end},
     {"ECDH on P-384, agree", fun() -> agreeing(ecdh, secp384r1, 60) end},
     {"DH of 2,203 bits, agree", fun() -> agreeing(dh, [1 bsl 2203 - 1, 3], 8) end},
     {"ML-KEM-768, encapsulate and open", fun encapsulating/0},
     {"validate a chain of certificates", fun validating/0}].

-spec on_curve(ecdh | eddsa, atom()) -> {[binary() | atom()], [binary() | atom()]}.
on_curve(Type, Curve) ->
    {Public, Private} = crypto:generate_key(Type, Curve),
    {[Public, Curve], [Private, Curve]}.

-spec signing(atom(), atom(), {term(), term()}, pos_integer(), pos_integer()) -> fun(() -> term()).
signing(Algorithm, Digest, {Public, Private}, Size, Times) ->
    Text = binary:copy(<<"x">>, Size),
    repeated(Times, fun() -> crypto:verify(Algorithm, Digest, Text, crypto:sign(Algorithm, Digest, Text, Private), Public) end).

-spec agreeing(dh | ecdh, term(), pos_integer()) -> fun(() -> term()).
agreeing(Type, Group, Times) ->
    {Peer, _} = crypto:generate_key(Type, Group),
    repeated(Times, fun() -> is_binary(crypto:compute_key(Type, Peer, element(2, crypto:generate_key(Type, Group)), Group)) end).

-spec encapsulating() -> fun(() -> term()).
encapsulating() ->
    {Public, Private} = crypto:generate_key(mlkem768, []),
    repeated(400, fun() ->
                      {Secret, Capsule} = crypto:encapsulate_key(mlkem768, Public),
                      Secret =:= crypto:decapsulate_key(mlkem768, Private, Capsule)
                  end).

-spec validating() -> fun(() -> term()).
validating() ->
    Options = [{key, {namedCurve, secp256r1}}, {digest, sha256}],
    #{cert := Root} = Authority = public_key:pkix_test_root_cert("root", Options),
    Chain = public_key:pkix_test_data(#{root => Authority, intermediates => [Options], peer => Options}),
    Path = lists:usort(proplists:get_value(cacerts, Chain)) -- [Root],
    Leaf = proplists:get_value(cert, Chain),
    repeated(150, fun() -> element(1, public_key:pkix_path_validation(Root, Path ++ [Leaf], [])) end).

-spec repeated(pos_integer(), fun(() -> term())) -> fun(() -> term()).
repeated(Times, Operation) -> fun() -> lists:usort([Operation() || _ <- lists:seq(1, Times)]) end.
