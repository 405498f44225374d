// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#define CUREDUCE_API __attribute__((visibility("default")))
