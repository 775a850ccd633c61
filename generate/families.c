/* The families whose profiles can be made from recordings. */
#include "generate/families.h"

extern const pfk_family_generator pfk_sample_generator, pfk_bolt_generator;

const pfk_family_generator *pfk_generator_for(const pfk_generate_options *options)
{
    return options->for_bolt ? &pfk_bolt_generator : &pfk_sample_generator;
}
