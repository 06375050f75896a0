%% Traces rays through a scene of spheres, with vectors as records of floats.
-module(a_rays).
-export([run/0]).

-record(vector, {x :: number(), y :: number(), z :: number()}).
-record(sphere, {centre :: #vector{}, radius :: number(), shine :: number()}).

-define(SIDE, 280).

-spec run() -> integer().
run() ->
    Scene = [#sphere{centre = vector(N * 1.5 - 5, N rem 3 - 1.0, 8.0 + N rem 2), radius = 0.9, shine = N / 10}
             || N <- lists:seq(1, 6)] ++ [#sphere{centre = vector(0.0, -1002.0, 0.0), radius = 1000.0, shine = 0.3}],
    Pixels = << <<(min(255, round(200 * trace(vector(0.0, 0.0, 0.0), ray(X, Y), Scene, 3))))>>
                || Y <- lists:seq(1, ?SIDE), X <- lists:seq(1, ?SIDE) >>,
    erlang:crc32(Pixels).

-spec ray(integer(), integer()) -> #vector{}.
ray(X, Y) -> unit(vector(X / ?SIDE - 0.5, 0.5 - Y / ?SIDE, 1.0)).

-spec trace(#vector{}, #vector{}, [#sphere{}], integer()) -> float().
trace(_, _, _, 0) -> 0.0;
trace(Origin, Direction, Scene, Depth) ->
    case lists:keysort(1, hits(Origin, Direction, Scene)) of
        [] ->
            0.1;
        [{Distance, #sphere{centre = Centre, shine = Shine}} | _] ->
            Point = add(Origin, scale(Direction, Distance)),
            Normal = unit(add(Point, scale(Centre, -1))),
            Light = unit(vector(-1.0, 2.0, -1.0)),
            Direct = case hits(Point, Light, Scene) of [] -> max(0.0, dot(Normal, Light)); _ -> 0.0 end,
            Reflected = add(Direction, scale(Normal, -2 * dot(Direction, Normal))),
            Direct * (1 - Shine) + Shine * trace(Point, Reflected, Scene, Depth - 1)
    end.

-spec hits(#vector{}, #vector{}, [#sphere{}]) -> [{float(), #sphere{}}].
hits(Origin, Direction, Scene) ->
    [{Distance, Sphere} || Sphere <- Scene, Distance <- [distance(Origin, Direction, Sphere)], Distance > 1.0e-4].

-spec distance(#vector{}, #vector{}, #sphere{}) -> number().
distance(Origin, Direction, #sphere{centre = Centre, radius = Radius}) ->
    ToCentre = add(Centre, scale(Origin, -1)),
    Along = dot(ToCentre, Direction),
    case Along * Along - dot(ToCentre, ToCentre) + Radius * Radius of
        Square when Square < 0 -> 0;
        Square -> Along - math:sqrt(Square)
    end.

-spec vector(number(), number(), number()) -> #vector{}.
vector(X, Y, Z) -> #vector{x = X, y = Y, z = Z}.

-spec add(#vector{}, #vector{}) -> #vector{}.
add(#vector{x = A, y = B, z = C}, #vector{x = X, y = Y, z = Z}) -> vector(A + X, B + Y, C + Z).

-spec scale(#vector{}, number()) -> #vector{}.
scale(#vector{x = X, y = Y, z = Z}, Factor) -> vector(X * Factor, Y * Factor, Z * Factor).

-spec dot(#vector{}, #vector{}) -> number().
dot(#vector{x = A, y = B, z = C}, #vector{x = X, y = Y, z = Z}) -> A * X + B * Y + C * Z.

-spec unit(#vector{}) -> #vector{}.
unit(Vector) -> scale(Vector, 1 / math:sqrt(dot(Vector, Vector))).
