// Stands in for GCC's header of this name. Its hash tables work; `tree` can be named, but not used.
#pragma once
#include <functional>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>

namespace __gnu_pbds {
struct null_type {};
struct rb_tree_tag {};
struct splay_tree_tag {};
template <class...> struct tree_order_statistics_node_update;
template <class...> struct null_node_update;

template <class Key, class Value, class Less = std::less<Key>, class Tag = rb_tree_tag,
          template <class...> class Update = null_node_update>
struct tree {
    static_assert(sizeof(Key) == 0, "pb_ds trees belong to GCC: use std::set, or a Fenwick tree");
};

template <class Key, class Value, class Hash = std::hash<Key>>
using gp_hash_table = std::conditional_t<std::is_same<Value, null_type>::value,
                                         std::unordered_set<Key, Hash>,
                                         std::unordered_map<Key, Value, Hash>>;
template <class Key, class Value, class Hash = std::hash<Key>>
using cc_hash_table = gp_hash_table<Key, Value, Hash>;
}
