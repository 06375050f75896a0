#!/usr/bin/env escript
%%! +S 1 +sbwt none
%% write_notices.escript OUTPUT NAME=FILE...: the licence notices of the OTP that runs this script, and then the
%% files, each text once. OTP is installed without its LICENSE.txt, so its notices come from the heads of its
%% sources, and the text of the Apache License from among the files.
-module(write_notices).
-export([main/1]).

-include("applications.hrl").

-define(HEAD_LINES, 60).

-spec main([string()]) -> ok.
main([Output | Named]) ->
    Texts = [{Name, read(File)} || Argument <- Named, [Name, File] <- [string:split(Argument, "=")]],
    true = lists:any(fun({_, Text}) -> string:find(Text, "END OF TERMS AND CONDITIONS") =/= nomatch end, Texts),
    Sections = [section(lists:join(", ", lists:uniq([Name || {Name, Its} <- Texts, Its =:= Text])), Text)
                || Text <- lists:uniq([Text || {_, Text} <- Texts])],
    ok = file:write_file(Output, ["Clause contains works of others: all of these, or those that its target needs.\n", otp_sections(), Sections]).

-spec otp_sections() -> iodata().
otp_sections() ->
    Heads = [{File, head(filename:join(code:lib_dir(), File))}
             || Application <- ?APPLICATIONS,
                File <- filelib:wildcard(atom_to_list(Application) ++ "-*/{src,include}/**/*.{erl,hrl,yrl}", code:lib_dir())],
    Holders = lists:usort([re:replace(Line, "(?<=Ericsson AB).*", "", [{return, binary}])
                           || {_, Lines} <- Heads, Line <- Lines, re:run(Line, "^(SPDX-FileCopyrightText: )?Copyright") =/= nomatch]),
    [section(["Erlang/OTP ", erlang:system_info(otp_release)],
             ["Licensed under the Apache License, Version 2.0, whose text is below.\n\n", [[Line, $\n] || Line <- Holders]]),
     [section(["Erlang/OTP, ", File], [[Line, $\n] || Line <- Lines])
      || {File, Lines} <- Heads, <<"SPDX-License-Identifier: ", Licence/binary>> <- Lines,
         string:prefix(Licence, "Apache-2.0") =:= nomatch]].

%% The comment that a source starts with, without its percent signs.
-spec head(file:filename()) -> [binary()].
head(File) ->
    Lines = lists:sublist(binary:split(read(File), ~"\n", [global]), ?HEAD_LINES),
    [re:replace(Line, "^%+ *|\\s+$", "", [global, {return, binary}])
     || <<"%", _/binary>> = Line <- lists:takewhile(fun(Line) -> binary:match(Line, ~"%CopyrightEnd%") =:= nomatch end, Lines)].

-spec section(iodata(), iodata()) -> iodata().
section(Title, Text) -> ["\n======== ", Title, " ========\n\n", Text].

-spec read(file:filename()) -> binary().
read(File) ->
    {ok, Contents} = file:read_file(File),
    Contents.
