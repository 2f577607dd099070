// Calls a function of a source file for each size among the arguments.
@LIBRARY@
using namespace std;

namespace queenlab {
template <class Value> void show(const Value& value) { cout << value; }

template <class Item> void show(const vector<Item>& items) {
    const char* separator = "";
    cout << "[";
    for (const auto& item : items) {
        cout << separator;
        queenlab::show(item);
        separator = ", ";
    }
    cout << "]";
}

template <class Function> void call_each(int count, char** sizes, Function function) {
    for (int index = 1; index < count; index++) {
        cout << "\n@CALL@" << endl;
        using Result = decltype(function(0));
        if constexpr (is_void_v<Result> || is_same_v<Result, bool>) {
            function(atoi(sizes[index]));
        } else {
            auto result = function(atoi(sizes[index]));
            cout << "\n@RESULT@\n";
            queenlab::show(result);
        }
        cout << endl;
    }
}

// Declared before the source file, whose macros may redefine `int`.
using Int = int;
}

#define main queenlab_replaced_main
#include "@FILE@"
#undef main

queenlab::Int main(queenlab::Int queenlab_count, char** queenlab_sizes) {
    queenlab::call_each(queenlab_count, queenlab_sizes, [](queenlab::Int queenlab_size) { return @CALLEE@(queenlab_size); });
}
