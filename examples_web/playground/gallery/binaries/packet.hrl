-define(UDP, 17).

-record(datagram, {from :: {inet:ip4_address(), inet:port_number()},
                   to :: {inet:ip4_address(), inet:port_number()},
                   hops_left :: byte(),
                   may_fragment :: boolean(),
                   payload :: binary()}).
