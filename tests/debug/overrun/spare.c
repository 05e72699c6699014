int spare[2] = {1, 2};

int add_spares(void)
{
    return spare[0] + spare[1];
}
