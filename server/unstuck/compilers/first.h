/* Included before each checked file. Once gcc has seen a declaration it loads no precompiled header: one left in a
   course folder would be out of date, and is an image of the compiler's memory that a stranger could have made. */
struct unstuck_first_declaration;
