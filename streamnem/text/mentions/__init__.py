"""Does this mention mean the entity? After Zhang, Wu, Zheng, Meng and Yu (PACLIC 2012)."""
