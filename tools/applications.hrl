%% The applications of OTP that Clause ships.
-define(APPLICATIONS, [erts, kernel, stdlib, compiler, syntax_tools, parsetools, eunit, mnesia, crypto, asn1,
                       public_key, ssl, inets, xmerl, sasl, runtime_tools]).
