// Prints the five hottest functions of a profile, from C++.
#include <profkit/profkit.h>

#include <iostream>
#include <memory>
#include <string>

int main(int argc, char **argv)
{
    if (argc != 2) {
        std::cerr << "usage: hottest PROFILE\n";
        return 2;
    }
    pfk_error err;
    pfk_profile *read = nullptr;
    bool ok = pfk_read_path(argv[1], nullptr, &read, &err);
    std::unique_ptr<pfk_profile, decltype(&pfk_profile_free)> profile(read, pfk_profile_free);

    // An exception must not pass through the library.
    auto print = [](void *left, const pfk_entry *entry) noexcept {
        if (entry->kind != PFK_ENTRY_FUNCTION)
            return true;
        const pfk_name &name = entry->name;
        std::cout << entry->count << ' '
                  << (name.string ? std::string(name.string, name.size) : std::to_string(name.guid))
                  << '\n';
        return --*static_cast<int *>(left) > 0;
    };
    int left = 5;
    if (ok && pfk_profile_visit(profile.get(), print, &left, &err))
        return 0;
    char text[PFK_MESSAGE_SIZE];
    std::cerr << pfk_error_format(&err, text, sizeof text) << '\n';
    return 1;
}
