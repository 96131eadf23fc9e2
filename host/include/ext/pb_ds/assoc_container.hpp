// Stands in for GCC's header of this name. It has the hash tables, and trees that know their order.
#pragma once
#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace __gnu_pbds {
struct null_type {};
struct rb_tree_tag {};
struct splay_tree_tag {};
template <class...> struct tree_order_statistics_node_update;
template <class...> struct null_node_update;

// A standard set or map, with its keys in sorted blocks beside it to count by.
template <class Key, class Value, class Less = std::less<Key>, class Tag = rb_tree_tag,
          template <class...> class Update = null_node_update,
          class Base = std::conditional_t<std::is_same<Value, null_type>::value, std::set<Key, Less>,
                                          std::map<Key, Value, Less>>>
class tree : public Base {
    static_assert(!std::is_same<Less, std::less_equal<Key>>::value && !std::is_same<Less, std::greater_equal<Key>>::value,
                  "this tree cannot hold equal keys: use less<>, and pair each key with a number");
    using Place = typename Base::iterator;
    using Block = std::vector<Place>;
    std::vector<Block> blocks;

    static const Key &key_of(const Key &key) { return key; }
    static const Key &key_of(const std::pair<const Key, Value> &item) { return item.first; }

    // The block, and the position in it, of the first key that is not before `key`.
    std::pair<size_t, size_t> search(const Key &key) const {
        auto is_before = [&](Place place) { return this->key_comp()(key_of(*place), key); };
        auto block = std::partition_point(blocks.begin(), blocks.end() - 1, [&](const Block &b) { return is_before(b.back()); });
        return {block - blocks.begin(), std::partition_point(block->begin(), block->end(), is_before) - block->begin()};
    }

public:
    using point_iterator = Place;

    tree() = default;
    tree(tree &&) = default;
    tree(const tree &other) : tree(other.begin(), other.end()) {}
    template <class Items> tree(Items first, Items last) { while (first != last) insert(*first++); }
    tree &operator=(tree other) { return swap(other), *this; }
    void swap(tree &other) { Base::swap(other), blocks.swap(other.blocks); }
    void clear() { Base::clear(), blocks.clear(); }
    template <class V = Value> V &operator[](const Key &key) { return insert({key, V()}).first->second; }

    std::pair<Place, bool> insert(const typename Base::value_type &item) {
        auto added = Base::insert(item);
        if (!added.second) return added;
        if (blocks.empty()) return blocks.push_back({added.first}), added;
        auto at = search(key_of(item));
        Block &block = blocks[at.first];
        block.insert(block.begin() + at.second, added.first);
        if (block.size() == 512) {
            Block half(block.begin() + 256, block.end());
            block.resize(256);
            blocks.insert(blocks.begin() + at.first + 1, std::move(half));
        }
        return added;
    }

    Place erase(Place place) {
        if (place == this->end()) return place;
        auto at = search(key_of(*place));
        blocks[at.first].erase(blocks[at.first].begin() + at.second);
        if (blocks[at.first].empty()) blocks.erase(blocks.begin() + at.first);
        return Base::erase(place);
    }

    bool erase(const Key &key) {
        Place place = this->find(key);
        return place != this->end() && (erase(place), true);
    }

    size_t order_of_key(const Key &key) const {
        if (blocks.empty()) return 0;
        auto at = search(key);
        while (at.first > 0) at.second += blocks[--at.first].size();
        return at.second;
    }

    Place find_by_order(size_t order) {
        for (const Block &block : blocks) {
            if (order < block.size()) return block[order];
            order -= block.size();
        }
        return this->end();
    }
};

template <class Key, class Value, class Hash = std::hash<Key>>
using gp_hash_table = std::conditional_t<std::is_same<Value, null_type>::value,
                                         std::unordered_set<Key, Hash>,
                                         std::unordered_map<Key, Value, Hash>>;
template <class Key, class Value, class Hash = std::hash<Key>>
using cc_hash_table = gp_hash_table<Key, Value, Hash>;
}
